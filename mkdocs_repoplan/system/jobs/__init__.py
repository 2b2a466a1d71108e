"""Finds what runs without being asked from outside: jobs, and the subscribers of events.

Both are found by the same kind of rule, and both have *senders*, the places that start them:

    @shared_task                         @receiver(boat_moored)
    def sweep(): ...                     def greet(): ...

    sweep.delay()                        boat_moored.send()

Several places may speak of one job: its declaration, a schedule in the settings, and each sender. They name
it by its function, its class, its name or its dotted path, and `registry.py` joins them.

| Module | Does |
|---|---|
| `find.py` | Applies the rules of `rules.py`, with `arguments.py` to read what they select |
| `declarations.py` | Finds the decorators, classes and calls that declare a job or a subscription |
| `senders.py` | Adds the senders |
| `tables.py` | Adds the schedules that are data |
| `loops.py`, `polling.py` | Add the loops that a program starts, in the background or by a plain call |
| `callbacks.py` | Adds the functions that a project's own scheduler runs |
| `startup.py` | Says which calls run as the program starts |
"""
