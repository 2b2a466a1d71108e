# How a front end calls its back end. These rules always apply, as `fetch` needs no import.
name: Browser clients
language: javascript
clients:
  - call: ["{,window.,globalThis.,self.}fetch", "{node-fetch,cross-fetch,isomorphic-unfetch}{,.default}"]
    url: &first {argument: 0}
    method: &method {keyword: method}
    default_method: GET
  - call: [swr, swr.default, "{,window.}EventSource"]
    url: *first
    method: *method
    default_method: GET
  - call: "axios{,.default}{,.create()}.{get,post,put,patch,delete,head}"
    url: *first
    base: &base_url {keyword: baseURL}
  - call: "axios{,.default}{,.create()}{,.request}"
    url: {argument: 0, keyword: url}
    method: *method
    default_method: GET
    base: *base_url
  - call: "ky{,.default,.*()}.{get,post,put,patch,delete,head}"
    url: *first
    base: &prefix {keyword: [prefixUrl, prefix]}
  - call: "ky{,.default}{,.create(),.extend()}"
    url: *first
    method: *method
    default_method: GET
    base: *prefix
  - call: ["{,ofetch.}{$fetch,ofetch}{,.create()}", "{,#app.,#imports.}use{,Lazy}Fetch"]
    url: *first
    method: *method
    default_method: GET
    base: *base_url
  - call: "@angular/common/http.HttpClient().{get,post,put,patch,delete,head}"
    url: *first
    base: {} # No argument states it, but an interceptor may add one.
  # The `fetch` that SvelteKit hands to a loader.
  - {named: fetch, url: *first, method: *method, default_method: GET}
  # An injected client, the project's own, or a generated one.
  - named: ["{,$}{get,post,put,patch,delete}", del, GET, POST, PUT, PATCH, DELETE]
    unless: ["{Map,WeakMap,Set,URLSearchParams,Headers,FormData}().*", "{msw,nock,miragejs,express,hono,fastify}*"]
    url: {argument: 0, keyword: url}
    base: {keyword: [baseURL, baseUrl]}
  # A call that is given both a URL and a method, as generated clients make.
  - {named: "*", url: {keyword: [url, path]}, method: *method, unless: "{@hapi/,@hono/,fastify}*"}
examples:
  - files:
      api.py: |
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/api/boats")
        def boats(): ...
        @app.put("/api/boats/{id}")
        def save(id): ...
      web/boats.ts: |
        import axios from "axios"
        const api = axios.create({ baseURL: "/api" })
        export const list = () => fetch("/api/boats?page=1")
        export function save(id: number) { return api.put(`boats/${id}`, {}) }
        export function abroad() { return fetch("https://example.org/api/boats") }
    callers: [GET /api/boats <- list, "PUT /api/boats/{id} <- save"]
