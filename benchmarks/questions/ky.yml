repository: sindresorhus/ky
commit: 3419113b48e034fdcf8fa6bd3be3da7b3d0d758f
kind: library
questions:
  - question: "What is Ky for, and how is it used?"
    essential:
      - "A small HTTP client on the Fetch API, for browsers, Node.js, Bun and Deno (readme.md)"
      - "Call ky(url, options) or a shortcut, as in `await ky.post(url, {json}).json()` (readme.md)"
      - "Over fetch it adds errors for non-2xx statuses, retries, timeouts and hooks (readme.md)"
    further:
      - "ky.create and ky.extend make instances with defaults (source/index.ts)"
      - ".json() can validate with a Standard Schema (readme.md)"
      - "It reports upload and download progress (readme.md)"
  - question: "What are its central types, and how do they differ?"
    essential:
      - "KyInstance is the callable with defaults that users hold; the class Ky is internal and runs one
        request (source/types/ky.ts, source/core/Ky.ts)"
      - "Options is fetch's RequestInit plus Ky's own settings (source/types/options.ts)"
      - "ResponsePromise is a promise of the response with body shortcuts such as .json()
        (source/types/ResponsePromise.ts)"
      - "HTTPError (bad status), NetworkError and TimeoutError are the failures, all KyErrors (source/errors)"
    further:
      - "NormalizedOptions is the resolved form that hooks see (source/types/options.ts)"
      - "Hooks and RetryOptions describe callbacks and the retry policy (source/types/hooks.ts,
        source/types/retry.ts)"
      - "SchemaValidationError is not a KyError (source/errors/SchemaValidationError.ts)"
  - question: "What happens on `ky.post(url, {json}).json()`, from the call to fetch and the parsed result?"
    essential:
      - "The instance merges its defaults with the options and calls Ky.create, which builds a Request with
        the JSON body (source/index.ts, source/core/Ky.ts)"
      - "beforeRequest hooks run, then fetch is called under a timeout, then afterResponse hooks run
        (source/core/Ky.ts)"
      - "A non-2xx status becomes an HTTPError; a failure is retried only if the retry policy allows it
        (source/core/Ky.ts)"
      - ".json() waits for the response and parses its body (source/core/Ky.ts)"
    further:
      - "POST is not retried by default; GET, PUT and the like are, twice (source/utils/normalize.ts)"
      - "init hooks run first, and beforeError hooks before an error is thrown (source/core/Ky.ts)"
      - "The fetch is put off by a microtask so that .json() can set Accept (source/core/Ky.ts)"
      - "Retries back off or follow Retry-After, and run beforeRetry hooks (source/core/Ky.ts)"
  - question: "What is public in Ky, and what is deprecated?"
    essential:
      - "The one entry point exports the default ky instance, error classes, type guards, replaceOption and
        types (source/index.ts, package.json)"
      - "Nothing is marked deprecated, but prefixUrl was renamed prefix in v2 and now throws
        (source/core/Ky.ts)"
    further:
      - "The instance has method shortcuts, create, extend, stop and retry (source/index.ts)"
      - "The class Ky and NonError are not exported (source/index.ts)"
      - "baseUrl is advised over prefix in most cases (readme.md)"
  - question: "What does Ky leave to its dependencies and the platform?"
    essential:
      - "It has no runtime dependencies (package.json, readme.md)"
      - "The network is left to the platform's fetch, with Request, Response and AbortController
        (source/core/Ky.ts)"
    further:
      - "Schema validation is done by a Standard Schema library that the user brings
        (source/types/standard-schema.ts)"
      - "Proxies are left to the runtime, or an undici dispatcher (readme.md)"
      - "Stream and FormData support is detected, not polyfilled (source/core/constants.ts)"
  - question: "How is Ky meant to be extended?"
    essential:
      - "By hooks: init, beforeRequest, beforeRetry, afterResponse and beforeError (source/types/hooks.ts,
        readme.md)"
      - "By instances: ky.extend inherits and merges defaults, while ky.create starts afresh
        (source/index.ts)"
    further:
      - "The fetch, parseJson and stringifyJson options replace those functions (readme.md)"
      - "retry.shouldRetry, ky.retry() and ky.stop control retries (readme.md)"
      - "A beforeRequest hook may return a Response to skip the network (source/core/Ky.ts)"
      - "Merging appends hooks; replaceOption replaces them instead (source/utils/merge.ts)"
      - "The context option carries data to hooks (readme.md)"
  - question: "How do I install, test and configure Ky?"
    essential:
      - "`npm install ky`; it is an ES module for Node.js 22 or later and modern browsers (readme.md,
        package.json)"
      - "`npm test` runs xo, the TypeScript build and AVA (package.json)"
      - "Configure it by options on a call, or as defaults with ky.create or ky.extend (readme.md)"
    further:
      - "The defaults are a 10-second timeout and two retries (source/core/Ky.ts, source/utils/normalize.ts)"
      - "Browser tests need Playwright (test/browser.ts)"
      - "It can be imported from a CDN (readme.md)"
      - "Mock it with MSW or a custom fetch (readme.md)"
  - question: "Why is Ky built this way?"
    essential:
      - "It is built on Fetch to be smaller, closer to standards and usable everywhere, unlike axios or got
        (readme.md)"
      - "It exists to remove plain fetch's boilerplate while staying tiny and free of dependencies
        (readme.md)"
    further:
      - "baseUrl follows standard URL resolution; prefix is for always appending (readme.md)"
      - "A schema failure is not a KyError because the request itself succeeded (readme.md)"
      - "NonError is unexported so as not to commit to an API (source/index.ts)"
