"""Finds what the code itself explains: its states, its dispatch tables, its refusals and its access checks.

`find.py` runs the four searches and caches their result, the `Behaviour` of `model.py`:

- `states.py` finds who sets and who tests each member of the sets that `state_sets.py` finds;
- `dispatch.py` finds the maps, switches and registrations that lead from a key to an implementation;
- `refusals.py` finds each raise and each error status, with its conditions and its message;
- `access.py` picks the guards and the calls that decide who may use a route, by those refusals.
  It adds what `access_settings.py` finds for the whole application.

`written.py` has what they share: conditions and texts as the code writes them.
"""
