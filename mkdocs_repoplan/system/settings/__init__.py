"""Finds what an operator can set: environment variables, the fields of settings classes, and properties.

Each finder yields a `Reading` for every place that reads or declares a setting. `merge.py` makes one
`Setting` of all readings of a name, and `descriptions.py` adds what the authors wrote about it. `inlined.py`
drops the names that a bundler fills in.

| Finder | Example |
|---|---|
| `calls.py`, with `fallbacks.py` | `os.getenv("PORT") or 80`, also inside the project's own wrapper |
| `automatic.py` | Viper's key `dock.port` is the variable `APP_DOCK_PORT` |
| `option_tables.py` | A parser that goes through the whole environment, and looks each name up |
| `classes.py` | A Go struct with tags, `@ConfigurationProperties`, .NET's options |
| `validators.py` | `z.object({PORT: z.number().default(80)}).parse(process.env)` |
| `property_files.py` | `application.yml`, `appsettings.json` |
| `placeholders.py` | `${PORT:-80}` in a start script, `<%= ENV["PORT"] %>` in YAML |
| `samples.py` | `.env.example` |

A wrong default misleads more than a missing one, so wherever the code leaves doubt, there is none.
"""
