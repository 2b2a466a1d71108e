"""Finds what runs without being asked from outside: jobs, and the subscribers of events.

Both are found by the same kind of rule, and both have *senders*, the places that start them:

    @shared_task                         @receiver(boat_moored)
    def sweep(): ...                     def greet(): ...

    sweep.delay()                        boat_moored.send()

Several places may speak of one job: its declaration, a schedule in the settings, and each sender. They name
it by its function, its class, its name or its dotted path, and `registry.py` joins them.

`find.py` applies the rules of `rules.py`, with `arguments.py` to read what they select. `senders.py` adds
the senders, `tables.py` the schedules that are data, and `loops.py` the loops that a program starts.
`polling.py` adds those that a plain call starts, and `startup.py` says which calls run as it starts.
"""
