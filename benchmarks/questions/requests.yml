repository: psf/requests
commit: 1f6589ec3a1ee910f9a65cc3ceac60b26677bc0e
kind: library
questions:
  - question: "What is Requests for, and how is it used?"
    essential:
      - "A simple, synchronous HTTP/1.1 client for Python (README.md, docs/user/advanced.rst)"
      - "Call requests.get, post and so on with a URL and params, data, json or auth (src/requests/api.py)"
      - "Read the Response's status_code, headers, text or json() (README.md)"
    further:
      - "A Session keeps cookies, settings and connections between calls (docs/user/advanced.rst)"
      - "An error status raises only if you call raise_for_status() (src/requests/models.py)"
      - "stream=True puts off downloading the body (docs/user/advanced.rst)"
  - question: "What are its central types, and how do they differ?"
    essential:
      - "Request is what the user asked for; PreparedRequest is the encoded form that is sent
        (src/requests/models.py)"
      - "Session holds lasting settings and cookies, and prepares and sends requests
        (src/requests/sessions.py)"
      - "Response holds the status, headers and body that came back (src/requests/models.py)"
      - "HTTPAdapter is the transport with its connection pools, mounted on a session by URL prefix
        (src/requests/adapters.py)"
    further:
      - "An AuthBase is a callable that changes a prepared request (src/requests/auth.py)"
      - "Headers are a CaseInsensitiveDict and cookies a RequestsCookieJar (src/requests/structures.py,
        src/requests/cookies.py)"
      - "Errors derive from RequestException (src/requests/exceptions.py)"
  - question: "What happens on requests.get(url), from the call to the network and back?"
    essential:
      - "get calls request, which opens a temporary Session and calls Session.request (src/requests/api.py)"
      - "A Request is merged with the session's settings into a PreparedRequest (src/requests/sessions.py)"
      - "Session.send picks the adapter by URL prefix, and HTTPAdapter.send calls urllib3's urlopen
        (src/requests/sessions.py, src/requests/adapters.py)"
      - "The adapter builds a Response; the session then stores cookies and follows redirects
        (src/requests/adapters.py, src/requests/sessions.py)"
    further:
      - "Proxies, the CA bundle and .netrc are taken from the environment (src/requests/sessions.py)"
      - "Response hooks run before redirects are followed (src/requests/sessions.py)"
      - "The body is read at once unless stream=True (src/requests/sessions.py)"
      - "urllib3's errors become Requests' exceptions (src/requests/adapters.py)"
  - question: "What is public in Requests, and what is deprecated?"
    essential:
      - "The top level exports the verb functions, Session, Request, PreparedRequest, Response, codes and
        exceptions (src/requests/__init__.py)"
      - "HTTPAdapter.get_connection is deprecated for get_connection_with_tls_context
        (src/requests/adapters.py)"
      - "The function session() is deprecated for Session() (src/requests/sessions.py)"
    further:
      - "Adapters, auth classes and cookie helpers are documented API too (docs/api.rst)"
      - "get_encodings_from_content and get_unicode_from_response are deprecated (src/requests/utils.py)"
      - "Basic-auth names and passwords that are not strings are deprecated (src/requests/auth.py)"
      - "requests.packages is there only for backward compatibility (src/requests/packages.py)"
  - question: "What does Requests leave to its dependencies?"
    essential:
      - "urllib3 does connections, pooling, TLS and retries (src/requests/adapters.py)"
      - "certifi supplies the trusted CA bundle (src/requests/certs.py)"
      - "charset_normalizer, or chardet, guesses a body's encoding (src/requests/compat.py,
        src/requests/models.py)"
    further:
      - "idna encodes international host names (src/requests/models.py)"
      - "SOCKS needs the optional PySocks (pyproject.toml)"
      - "Redirects are followed by Requests itself, not by urllib3 (src/requests/adapters.py,
        src/requests/sessions.py)"
      - "Cookies build on the standard library's cookie jar (src/requests/cookies.py)"
  - question: "How is Requests meant to be extended?"
    essential:
      - "Subclass HTTPAdapter or BaseAdapter, and mount it with Session.mount(prefix, adapter)
        (docs/user/advanced.rst, src/requests/adapters.py)"
      - "Subclass AuthBase with __call__, and pass it as auth= (src/requests/auth.py,
        docs/user/authentication.rst)"
      - "Pass hooks on a request or session; `response` is the only hook (src/requests/hooks.py)"
    further:
      - "Change a PreparedRequest yourself and pass it to Session.send (docs/user/advanced.rst)"
      - "New features are unlikely to be accepted into the core (docs/dev/contributing.rst)"
  - question: "How do I install, test and configure Requests?"
    essential:
      - "`python -m pip install requests`, on Python 3.10 or later (README.md)"
      - "Install requirements-dev.txt and run pytest: `make init`, `make test` (Makefile)"
      - "Configure it by arguments on each call or attributes on a Session: headers, auth, proxies, verify,
        cert (src/requests/sessions.py)"
    further:
      - "It reads proxy variables, REQUESTS_CA_BUNDLE and .netrc unless trust_env is false
        (src/requests/sessions.py)"
      - "There is no timeout and no retry by default (docs/user/advanced.rst, src/requests/adapters.py)"
      - "The extras are socks and use_chardet_on_py3 (pyproject.toml)"
      - "Tests use a local httpbin (requirements-dev.txt, tests/conftest.py)"
  - question: "Why is Requests built this way?"
    essential:
      - "It is \"HTTP for Humans\": simple things should take little code (README.md, docs/community/faq.rst)"
      - "It is in a perpetual feature freeze, since the maintainers hold it complete
        (docs/dev/contributing.rst)"
    further:
      - "Transport adapters make it modular and allow settings per service (docs/user/advanced.rst)"
      - "certifi lets certificates be updated without a new Requests (docs/user/advanced.rst)"
      - "It blocks, and points to other projects for asynchronous use (docs/user/advanced.rst)"
