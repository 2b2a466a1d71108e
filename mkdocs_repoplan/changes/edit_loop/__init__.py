"""`repoplan apply`: a model carries a change through the code, one block at a time, on a branch of its own.

A change is too large to ask for at once, and which blocks it touches is known only as it is made. So the loop
keeps a queue of *obligations*, blocks that may have to change, and lets each edit add to it. This is the
method of CodePlan (Bairi and others, 2024).

1. `seeds` fills the queue from a task, a fix plan or the user's own edits.
2. `prompts` shows the model the most urgent block, with the edits that led to it and related code.
3. `guards` and `edits` refuse the reply or write it to the file. An edit becomes one commit.
4. The graph is updated, `impact` classifies the edit, and the blocks that it affects in one step are queued.
   `renaming` ends the chain where only a name has changed.
5. When the queue is empty, `checks` runs the oracles, the user's tests and linters. Each failure that the
   code did not have before becomes an obligation, and the loop goes back to step 2.

For example, the task gives `price` a parameter. That is a signature change, so its caller `total` is queued.
The model edits only the body of `total`, and says that callers will not notice, so the chain ends. Then
pytest fails in a test that calls `price` through `getattr`, which the graph could not see, and that test is
queued.

The run succeeds when nothing is queued and the oracles have checked the last commit without a new failure.
`loop` drives all of this, `run` is its entry point, and `report` gives the result. The `journal` is saved
after every step, so the same command resumes a run that was stopped or killed.
"""
