repository: go-resty/resty
commit: c34e4605f4d5a775371be242ba0debb2705eb6d2
kind: library
questions:
  - question: "What is Resty for, and how is it used?"
    essential:
      - "An HTTP and REST client library for Go, with chainable methods on top of net/http (README.md, resty.go)"
      - "Make a client with resty.New(), a request with client.R(), chain setters, and end with a verb such as Get or Post, which returns a Response and an error (README.md)"
      - "SetBody and SetResult marshal and unmarshal JSON or XML automatically (README.md, middleware.go)"
    further:
      - "It also offers retries, authentication, multipart uploads, downloads to a file and redirect policies (README.md)"
      - "It has debug logging, tracing and curl command generation (README.md)"
      - "SetError receives the body of an error response (README.md)"
  - question: "What are Resty's few central types, and how do they differ?"
    essential:
      - "Client is long-lived: it wraps an http.Client and holds shared settings, middleware and the retry policy (client.go)"
      - "Request is one call, made by Client.R(), with its own body and parameters; its settings override the client's (request.go, README.md)"
      - "Response wraps the http.Response with the body already read, and gives the status, Result() and Error() (response.go)"
    further:
      - "RawRequest and RawResponse give the net/http objects (request.go, response.go)"
      - "RequestMiddleware and ResponseMiddleware are the function types run before and after sending (client.go)"
      - "RedirectPolicy decides on redirects, and RetryConditionFunc on retries (redirect.go, retry.go)"
      - "TraceInfo holds a request's timings (trace.go)"
  - question: "What happens on client.R().Get(url), from the call to the network and the parsed response?"
    essential:
      - "The verb calls Request.Execute, which calls Client.execute once, or inside Backoff if a retry count is set (request.go, retry.go)"
      - "The user's request middleware runs first, then the built-in chain builds the URL, headers, body, http.Request and credentials (client.go, middleware.go)"
      - "http.Client.Do sends it, and the body is read (client.go)"
      - "Response middleware unmarshals JSON or XML into Result for 2xx or Error for 400 and above, and then the user's middleware runs (middleware.go, client.go)"
    further:
      - "A 4xx or 5xx status is not a Go error; check IsError (middleware.go, response.go)"
      - "By default retries follow transport errors, not statuses or middleware errors; retry conditions change that (retry.go)"
      - "The rate limiter is asked before the built-in chain, and the pre-request hook runs after it (client.go)"
      - "OnSuccess or OnError hooks run once, after all attempts (request.go)"
      - "SetDoNotParseResponse skips reading the body and the response middleware (client.go)"
  - question: "What is public in Resty, and what is deprecated?"
    essential:
      - "The API is the exported names of package resty, imported as github.com/go-resty/resty/v2: the New constructors, Client, Request, Response and their methods (go.mod, resty.go, client.go)"
      - "Client.HostURL and SetHostURL are deprecated, to go in v3; use BaseURL and SetBaseURL (client.go)"
    further:
      - "The built-in middleware and Client.execute are unexported (middleware.go, client.go)"
      - "Redirect policies, and Backoff with its options, are exported too (redirect.go, retry.go)"
      - "shellescape is a small importable helper package for curl commands (shellescape, util_curl.go)"
      - "Releases follow semantic versioning; this is v2.16.2 (README.md, resty.go)"
  - question: "What does Resty leave to its dependencies?"
    essential:
      - "Connections, TLS, HTTP/2, proxies and following redirects are left to Go's net/http (client.go, transport.go)"
      - "JSON and XML encoding is left to the standard library by default, and can be replaced (client.go)"
      - "The only outside runtime dependency is golang.org/x/net, for the cookie jar's public suffix list (resty.go, go.mod)"
    further:
      - "golang.org/x/time is used only in tests; the caller supplies any rate limiter (request_test.go, util.go)"
      - "Retry backoff and digest authentication are Resty's own code (retry.go, digest.go)"
      - "Tracing uses net/http/httptrace (trace.go)"
      - "Mocking is left to a library such as httpmock (README.md)"
  - question: "How is Resty meant to be extended?"
    essential:
      - "Register middleware on the client with OnBeforeRequest and OnAfterResponse; returning an error ends the call (client.go, README.md)"
      - "Supply your own http.RoundTripper with SetTransport, or your own http.Client with NewWithClient (client.go, resty.go)"
      - "Plug in policies as functions or small interfaces: AddRetryCondition for retries and SetRedirectPolicy for redirects (client.go, retry.go, redirect.go)"
    further:
      - "OnError, OnSuccess, OnInvalid and OnPanic observe the outcome (client.go)"
      - "SetPreRequestHook sees the raw http.Request; only one can be set (client.go)"
      - "The JSON and XML marshalers can be replaced (client.go, README.md)"
      - "Logger and RateLimiter are interfaces that you can implement (util.go)"
      - "AddRetryHook and SetRetryAfter act between attempts (client.go)"
  - question: "How do I install, test and configure Resty?"
    essential:
      - "Add the module github.com/go-resty/resty/v2 and import it, with Go 1.20 or later (README.md, go.mod)"
      - "Run the tests with `go test ./...`; CI adds -race and coverage (.github/workflows/ci.yml)"
      - "Configure it in code with client setters such as SetBaseURL, SetTimeout and SetRetryCount, and override on a request (client.go, README.md)"
    further:
      - "Retries are off by default; once on, the waits run from 100 ms to 2 seconds (request.go, retry.go)"
      - "There is no overall timeout by default (resty.go, client.go)"
      - "The default transport takes its proxy from the environment (transport.go)"
      - "To mock it, give client.GetClient() to httpmock (README.md)"
      - "It can be built and tested with Bazel too (README.md, BUILD.bazel)"
  - question: "Why is Resty built this way?"
    essential:
      - "It aims to be a simple, chainable REST client, inspired by Ruby's rest-client (README.md)"
      - "There is no design document: the README lists design points, such as client settings with request overrides and middleware, without arguing for them (README.md)"
    further:
      - "The import path ends in /v2 because it follows Go modules, having left gopkg.in (README.md)"
      - "The user's request middleware runs first so that it can change the Request before the raw one is built (client.go)"
      - "Retry hooks run even after the last attempt, for compatibility (retry.go)"
      - "Curl generation must be turned on, and warns that it can leak sensitive data to the log (client.go)"
