"""Rails' routes, read as its router runs `config/routes.rb`: from the top down, with a scope for each block.

`mapper.py` runs the blocks, and `scopes.py` says how each kind changes the scope. `controllers.py` finds
actions and their filters. `devise.py` has the routes of the library that most applications sign in with.
"""
