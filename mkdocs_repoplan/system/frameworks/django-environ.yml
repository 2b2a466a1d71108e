name: django-environ
language: python
imports: environ

settings:
  reads:
    # The place of the default differs from method to method.
    - call: "environ.{Env,FileAwareEnv}().{str,bytes,bool,int,float,json,url,path}"
      name: &var {argument: 0, keyword: var}
      default: &second {argument: 1, keyword: default}
      required: true
    - {call: "environ.{Env,FileAwareEnv}(){,.get_value,.list,.tuple,.dict}", name: *var, default: {argument: 2, keyword: default}, required: true}
    - {call: "environ.{Env,FileAwareEnv}().db{,_url}", name: *var, usual_name: DATABASE_URL, default: *second, required: true}
    - {call: "environ.{Env,FileAwareEnv}().cache{,_url}", name: *var, usual_name: CACHE_URL, default: *second, required: true}
    - {call: "environ.{Env,FileAwareEnv}().email{,_url}", name: *var, usual_name: EMAIL_URL, default: *second, required: true}
  schemas:
    - {call: "environ.{Env,FileAwareEnv}"}

examples:
  - files:
      conf.py: |
        import environ
        env = environ.Env(DEBUG=(bool, False))
        env("DEBUG"), env.int("BERTHS", 12), env("ZONE", default="north"), env.db()
    settings: [DEBUG = false, BERTHS = 12, ZONE = north, DATABASE_URL required]
