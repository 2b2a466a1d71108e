# The environment as Python's standard library, django-environ, environs, decouple and Starlette read it.
name: python-settings
language: python

settings:
  reads:
    - {call: ["os.getenv", "os.environ.{get,setdefault}"], name: {argument: 0, keyword: key}, default: {argument: 1, keyword: default}}
    - {item: os.environ, required: true}
    # In django-environ, the place of the default differs from method to method.
    - call: "environ.{Env,FileAwareEnv}().{str,bytes,bool,int,float,json,url,path}"
      name: &var {argument: 0, keyword: var}
      default: &second {argument: 1, keyword: default}
      required: true
    - {call: "environ.{Env,FileAwareEnv}(){,.get_value,.list,.tuple,.dict}", name: *var, default: {argument: 2, keyword: default}, required: true}
    - {call: "environ.{Env,FileAwareEnv}().db{,_url}", name: *var, usual_name: DATABASE_URL, default: *second, required: true}
    - {call: "environ.{Env,FileAwareEnv}().cache{,_url}", name: *var, usual_name: CACHE_URL, default: *second, required: true}
    - {call: "environ.{Env,FileAwareEnv}().email{,_url}", name: *var, usual_name: EMAIL_URL, default: *second, required: true}
    - {call: "environs.{Env(),env}{,.str,.bool,.int,.float,.decimal,.list,.dict,.json,.url,.path,.log_level,.timedelta,.uuid,.dj_*_url}", default: *second, required: true}
    - {call: ["decouple.{config,Config(),AutoConfig()}"], default: *second, required: true}
    - {call: "starlette.config.Config(){,.get}", default: {argument: 2, keyword: default}, required: true}
    - {call: "dj_database_url.config", name: {argument: 0, keyword: env}, usual_name: DATABASE_URL, default: *second}
  schemas:
    - {call: "environ.{Env,FileAwareEnv}"}
  conversions: [strip, lower, upper]

examples:
  - files:
      conf.py: |
        import os
        from os import environ
        NAME = "PORT"
        os.environ.get(NAME, "80")
        environ["STORE_URL"]
        os.environ["WRITTEN"] = "1"
        del os.environ["DELETED"]
        level = os.getenv("LEVEL") or "info"  # os.getenv("COMMENT")
        def app(environ): environ["REQUEST_METHOD"]
        try:
            os.environ["CAUGHT"]
        except KeyError:
            pass
    settings: [PORT = 80, STORE_URL required, LEVEL = info, CAUGHT]
  - files:
      conf.py: |
        import environ
        from decouple import config
        from starlette.config import Config
        env = environ.Env(DEBUG=(bool, False))
        env("DEBUG"), env.int("BERTHS", 12), env("ZONE", default="north"), env.db()
        config("TIDE", default=3, cast=int)
        settings = Config(".env")
        settings("HARBOUR", cast=str)
    settings: [DEBUG = false, BERTHS = 12, ZONE = north, DATABASE_URL required, TIDE = 3, HARBOUR required]
