repository: sindresorhus/got
commit: d00d845a0b435365ec73ea5a1fca6e17ee677184
kind: library
questions:
  - question: "What is Got for, and how is it used?"
    essential:
      - "An HTTP client library for Node.js, not for browsers (package.json, readme.md)"
      - "Call got(url, options) or a shortcut such as got.post and await the response; the json option sends JSON and .json() parses the reply (readme.md, documentation/1-promise.md)"
      - "got.stream gives a stream in place of a promise, and got.paginate iterates over the items of many pages (source/create.ts, documentation/3-streams.md, documentation/4-pagination.md)"
    further:
      - "By default it retries, follows redirects, decompresses and throws on HTTP error statuses (source/core/options.ts)"
      - "got.extend makes a client with its own defaults (documentation/10-instances.md)"
      - "Caching, cookies, timeouts and HTTP/2 are there but off by default (source/core/options.ts)"
  - question: "What are Got's few central types, and how do they differ?"
    essential:
      - "Got is the callable instance, made by create, which holds default options and handlers (source/create.ts, source/types.ts)"
      - "Options holds, validates and merges the settings of a request (source/core/options.ts)"
      - "Request is the duplex stream that does the HTTP work; RequestPromise wraps it, adding body parsing and automatic retries (source/core/index.ts, source/as-promise/index.ts, source/as-promise/types.ts)"
    further:
      - "PlainResponse is Node's response with timings and URLs added, and Response also has the parsed body (source/core/response.ts)"
      - "RequestError is the base of HTTPError, TimeoutError, ParseError and the other errors (source/core/errors.ts, source/core/response.ts)"
      - "OptionsInit is the plain object that a caller passes (source/core/options.ts)"
  - question: "What happens when got(url) is awaited, from the call to the response or the error?"
    essential:
      - "A Request is made with the options merged over the instance's defaults, and passes through the handlers; the last starts it and wraps it with asPromise (source/create.ts)"
      - "The Request prepares the body and headers, runs the beforeRequest hooks and sends with Node's http or https (source/core/index.ts, source/core/options.ts)"
      - "After redirects and decompression, the promise parses the body, runs the afterResponse hooks and resolves, or raises HTTPError for a bad status (source/core/index.ts, source/as-promise/index.ts)"
      - "A failure that may be retried waits with backoff and makes a new Request; otherwise the promise rejects (source/core/index.ts, source/core/calculate-retry-delay.ts, source/as-promise/index.ts)"
    further:
      - "By default it retries twice, for listed status and network codes, and not for POST or PATCH (source/core/options.ts)"
      - "The delay doubles from one second, with noise, unless Retry-After gives one (source/core/calculate-retry-delay.ts)"
      - "It follows at most ten redirects by default (source/core/options.ts)"
      - "beforeRetry hooks run before a retry, and beforeError hooks before the final error (source/core/index.ts)"
      - "A stream retries only if it has a retry listener (documentation/3-streams.md)"
  - question: "What is public in Got, and what is deprecated?"
    essential:
      - "There is one entry point: the default export got, with its method shortcuts, stream, paginate and extend, and named exports such as Options, the errors and the types (source/index.ts, source/create.ts, package.json)"
      - "The one option called deprecated is auth, which throws; use username and password (source/core/options.ts)"
    further:
      - "create, calculateRetryDelay and parseLinkHeader are exported too; Request is exported only as a type (source/index.ts)"
      - "A url in the options object is refused; pass it as the first argument (source/create.ts)"
      - "There is no CommonJS export any more, and v11 is not maintained (readme.md)"
      - "Unknown options throw, as do the misspellings followRedirects and searchParameters (source/core/options.ts)"
      - "The helpers in source/core/utils are internal (source/index.ts, package.json)"
  - question: "What does Got leave to its dependencies?"
    essential:
      - "Connections and HTTP itself are left to Node's http and https, and HTTP/2 to http2-wrapper (source/core/options.ts)"
      - "Response caching is left to cacheable-request, DNS caching to cacheable-lookup and decompression to decompress-response (source/core/index.ts, source/core/options.ts, package.json)"
    further:
      - "The caller supplies the cookie jar, such as tough-cookie, and an agent for a proxy (documentation/2-options.md, documentation/tips.md)"
      - "Cache storage is a Map or a Keyv store that the caller passes (documentation/cache.md)"
      - "@sindresorhus/is checks the types of options (source/core/options.ts)"
      - "Retries, redirects, timeouts and timings are its own code (source/core/index.ts, source/core/timed-out.ts, source/core/utils/timer.ts)"
  - question: "How is Got meant to be extended?"
    essential:
      - "got.extend makes a new instance from options or other instances; a plugin is such an instance (documentation/10-instances.md, documentation/lets-make-a-plugin.md, source/create.ts)"
      - "Hooks are arrays of functions run at set points: init, beforeRequest, beforeRedirect, beforeRetry, beforeCache, afterResponse and beforeError (documentation/9-hooks.md)"
      - "Handlers take (options, next) and wrap the whole request, like middleware (documentation/10-instances.md, source/create.ts)"
    further:
      - "An afterResponse hook can retry with changed options, for example a new token (documentation/9-hooks.md)"
      - "Options replace single parts: request, agent, parseJson, retry.calculateDelay and the pagination functions (source/core/options.ts)"
      - "context carries the caller's data to hooks and handlers (documentation/2-options.md)"
      - "Diagnostics channels let tools observe requests (documentation/diagnostics-channel.md)"
  - question: "How do I install, test and configure Got?"
    essential:
      - "`npm install got`, on Node.js 22 or later; it is ESM only (readme.md, package.json)"
      - "`npm test` runs XO, the type check and the AVA tests (package.json)"
      - "It is configured by an options object, for one request or as defaults through got.extend; there is no settings file (documentation/2-options.md, documentation/10-instances.md)"
    further:
      - "There is no timeout unless one is set, and retry.limit of 0 turns retries off (source/core/options.ts, readme.md)"
      - "Its own tests use real local servers through withServer, never nock (maintainer.md)"
      - "In your own tests, use nock or a real server (documentation/tips.md)"
      - "`npm run build` compiles to dist, and `npm run test:coverage` measures coverage (package.json)"
  - question: "Why is Got built this way?"
    essential:
      - "It aims to be a friendly yet powerful client for Node.js alone, with retries, pagination, caching and streams built in; there is no design document (package.json, readme.md)"
      - "It is built on Node's http module rather than Fetch, and its authors point most users to Ky, which is smaller and works in browsers (readme.md, documentation/tips.md)"
    further:
      - "Options is a class of getters and setters so that values are normalized and validated quickly, as they are set (documentation/2-options.md)"
      - "A retry reuses the previous request's options because they may have been changed since the call (source/as-promise/index.ts)"
      - "Its tests avoid nock because importing it intercepts HTTP for the whole process (maintainer.md)"
      - "Diagnostics events are published only when someone subscribes, to keep the overhead low (documentation/diagnostics-channel.md)"
