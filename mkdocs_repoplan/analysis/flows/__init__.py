"""Finds flows: what happens, step by step, from an entry point to its effect.

    requests.get -> Session.request -> Session.send -> HTTPAdapter.send -> urllib3's urlopen

1. `starts.py` says where flows begin: at an entry point, a program's `main`, or what the first example calls.
   `entry_ranking.py` says which entry points tell most, and `main_flows.py` chooses a repository's few flows.
2. `call_tree.py` follows the calls from there, with parameters bound to each caller's arguments. `control.py`
   gives each call its turn and its conditions, and rules out the branches that cannot be taken.
   `targets.py` says what a call runs, or what it does if it leaves the repository.
3. `selection.py` picks from that tree of hundreds of calls the few that explain it.
4. `tracer.py` turns those into the records of `model.py`, and caches them.
"""
