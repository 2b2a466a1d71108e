repository: jd/tenacity
commit: c650fb45204635f07910948d5fc59a8c551ffdda
kind: library
questions:
  - question: "What is Tenacity for, and how is it used?"
    essential:
      - "A general-purpose Python library that retries code that fails (doc/source/index.rst)"
      - "Decorate a function with @retry, and pass stop=, wait= and retry= to say when to give up, how long to wait and what to retry (doc/source/index.rst)"
      - "A bare @retry retries on any Exception, forever, without waiting (doc/source/index.rst, tenacity/__init__.py)"
    further:
      - "A block is retried with `for attempt in Retrying(...)` and `with attempt:` (doc/source/index.rst)"
      - "The decorator also works on asyncio, Trio and Tornado coroutines (doc/source/index.rst)"
      - "It can retry on a returned value too (tenacity/retry.py)"
      - "Generator functions are not retried during iteration (doc/source/index.rst)"
  - question: "What are Tenacity's few central types, and how do they differ?"
    essential:
      - "BaseRetrying holds the policy; Retrying runs it for plain functions, AsyncRetrying for coroutines and TornadoRetrying for Tornado (tenacity/__init__.py, tenacity/asyncio/__init__.py, tenacity/tornadoweb.py)"
      - "Three strategy families: retry_base says whether an outcome calls for a retry, stop_base whether to give up, and wait_base how many seconds to sleep (tenacity/retry.py, tenacity/stop.py, tenacity/wait.py)"
      - "RetryCallState is the state of one call, with attempt number, outcome and times, and is passed to every strategy and callback (tenacity/__init__.py)"
    further:
      - "RetryError is raised on giving up and holds the last attempt (tenacity/__init__.py)"
      - "Future holds one attempt's result or exception (tenacity/__init__.py)"
      - "TryAgain is raised by the user's code to ask for a retry (tenacity/__init__.py)"
      - "AttemptManager is the context manager that records a block's outcome (tenacity/__init__.py)"
  - question: "What happens when a function decorated with @retry is called, from the call to the result or the error?"
    essential:
      - "The decorator has chosen a controller for the kind of function; on each call it loops, running the function and storing its result or exception in a RetryCallState (tenacity/__init__.py)"
      - "The retry strategy looks at the outcome; if it wants no retry, the result is returned or the exception is raised as it is (tenacity/__init__.py)"
      - "Otherwise the wait is computed and stop is checked; if it does not stop, it sleeps and tries again (tenacity/__init__.py)"
      - "On stopping it raises RetryError, or the last exception with reraise=True (tenacity/__init__.py)"
    further:
      - "A retry_error_callback replaces that error with its return value (tenacity/__init__.py)"
      - "before runs ahead of each attempt, after only following one that calls for a retry, and before_sleep ahead of each sleep (tenacity/__init__.py)"
      - "BaseRetrying.iter makes the decisions and returns DoAttempt, DoSleep or the result (tenacity/__init__.py)"
      - "Each call works on a copy of the controller and fills the function's statistics (tenacity/__init__.py)"
      - "TryAgain skips the retry strategy, but not stop (tenacity/__init__.py)"
  - question: "What is public in Tenacity, and what is deprecated?"
    essential:
      - "The public names are exported from tenacity in __all__: retry, the controllers, the stop_*, wait_* and retry_* strategies, the logging callbacks and the errors (tenacity/__init__.py)"
      - "The one current deprecation is wait_exponential_jitter's initial parameter; use multiplier (tenacity/wait.py)"
    further:
      - "A decorated function exposes retry, retry_with and statistics (tenacity/__init__.py)"
      - "BaseRetrying.call and BaseRetrying.fn have been removed (releasenotes/notes/drop_deprecated-7ea90b212509b082.yaml)"
      - "_utils is private (tenacity/_utils.py)"
      - "Async retry strategies are in tenacity.asyncio; TornadoRetrying is not in __all__ and needs Tornado (tenacity/asyncio/retry.py, tenacity/__init__.py)"
      - "The keys of statistics may change between major releases (tenacity/__init__.py)"
  - question: "What does Tenacity leave to its dependencies?"
    essential:
      - "It has no required runtime dependencies, only the standard library (pyproject.toml)"
      - "Sleeping is left to time.sleep, or for coroutines to asyncio, Trio or Tornado (tenacity/nap.py, tenacity/asyncio/__init__.py, tenacity/tornadoweb.py)"
    further:
      - "Tornado is optional and used only if it can be imported (tenacity/__init__.py)"
      - "Trio and sniffio are used only if trio is already imported (tenacity/asyncio/__init__.py)"
      - "Outcomes are held in a subclass of concurrent.futures.Future (tenacity/__init__.py)"
      - "Logging goes to a logger that the caller passes (tenacity/before_sleep.py)"
  - question: "How is Tenacity meant to be extended?"
    essential:
      - "Pass any callable that takes retry_state as stop, wait or retry; stop and retry return a bool, and wait returns seconds (doc/source/index.rst)"
      - "Or subclass stop_base, wait_base or retry_base and define __call__ (tenacity/stop.py, tenacity/wait.py, tenacity/retry.py)"
      - "Hook in with the before, after, before_sleep and retry_error_callback callbacks, which also take retry_state (doc/source/index.rst)"
    further:
      - "Stop and retry strategies combine with | and &, and waits with + (tenacity/stop.py, tenacity/retry.py, tenacity/wait.py)"
      - "sleep= replaces the sleep function, for example for another event loop (doc/source/index.rst)"
      - "AsyncRetrying accepts async callbacks and retry strategies (tenacity/asyncio/__init__.py, tenacity/asyncio/retry.py)"
      - "retry_error_cls replaces the error class (tenacity/__init__.py)"
  - question: "How do I install, test and configure Tenacity?"
    essential:
      - "`pip install tenacity`, on Python 3.10 or later (doc/source/index.rst, pyproject.toml)"
      - "The tests run with pytest; `uv run poe check` runs them and builds the docs (doc/source/index.rst, pyproject.toml)"
      - "It is configured only by keyword arguments to @retry or Retrying; there is no settings file (tenacity/__init__.py)"
    further:
      - "`uv run poe lint`, `mypy` and `all` run Ruff, the type checker and everything (pyproject.toml)"
      - "retry_with changes the arguments for a call (doc/source/index.rst)"
      - "In your own tests, pass enabled=False or patch the function's retry.wait (doc/source/index.rst)"
      - "A change needs a release note, made with reno (doc/source/index.rst, releasenotes)"
  - question: "Why is Tenacity built this way?"
    essential:
      - "It is a fork of the unmaintained retrying library, and gives up API compatibility while adding features and fixing old bugs (doc/source/index.rst)"
      - "Its stated aim is to make it simple to add retries to almost anything; there is no design document, and other reasons are in comments and docstrings (doc/source/index.rst)"
    further:
      - "The controller is copied on each call so that nested calls do not overwrite each other's state (tenacity/__init__.py)"
      - "asyncio is imported lazily because its import is expensive (tenacity/asyncio/__init__.py)"
      - "Random exponential waiting exists for processes that contend for one resource, which plain backoff does not suit (tenacity/wait.py)"
      - "The block form exists to retry code that shares context without wrapping it in a function (doc/source/index.rst)"
