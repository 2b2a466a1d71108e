"""Works out what each entry point reads, writes and calls, with the chain of calls as proof.

    POST /orders -> create_order -> OrderRepository.add -> session.add(order)      writes Order

`entry_points.py` shares out the work. `walk.py` goes from a handler through every call that the repository
defines, with parameters bound to the caller's arguments. So a generic repository has the entity that this
handler gave it.

- `callees.py` finds the functions that one call may run;
- `relevance.py` drops the calls that can have no effect, and `request_methods.py` those for other routes;
- `error_paths.py` tells the calls that run only after a failure, of which little counts;
- `signatures.py` says when a function's `summary.py` holds for another caller too.

At each call that leaves the repository, the rules (`rules.py`, joined in `vocabulary.py`) say what it does:

- `rows.py` finds the entity that an expression is about, such as `Order` for `user.orders.filter(...)`;
- `queries.py` turns the calls of an ORM into reads and writes, and `statements.py` does so for SQL;
- `table_paths.py` reads the tables in Diesel's macros;
- `cascades.py` adds the entities that are deleted together with another;
- `calls_out.py` finds HTTP, mail, subprocesses and files;
- `inherited.py` fills in what a library's base class does, such as a generic view.

An effect is something that the entry point *may* do: a condition is evaluated only on the HTTP method, and
on the literals that a call gives or leaves out (`branches.py`).
The effects of a job or a route are its own, not those of the code that queues or registers it. What
router-wide middleware, an ORM's signals and database triggers do is left out. Where a bound cuts the walk
short, there is a gap about `effect`.
"""
