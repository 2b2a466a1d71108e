# Python's standard library, the common HTTP and mail clients, and the `schedule` package.
name: Python
language: python

calls_out:
  - {call: ["{requests,httpx}.{,Session().,session().,Client().,AsyncClient().}{get,post,put,patch,delete,head}", "aiohttp.ClientSession().{get,post,put,patch,delete}",
            urllib.request.urlopen], kind: http, target: {argument: 0, keyword: url}}
  - {call: "{requests,httpx,aiohttp,urllib3}.{,*().}{request,stream}", kind: http, target: {argument: 1, keyword: url}}
  - {call: "httpcore.*.handle{,_async}_request", kind: http}
  - {call: "urllib3.*.urlopen", kind: http, target: {argument: 1, keyword: url}}
  - {call: ["smtplib.SMTP*().{sendmail,send_message}", "aiosmtplib.*send*", "flask_mail.Mail().send", "emails.Message().send"], kind: mail}
  - {call: ["subprocess.{run,call,check_call,check_output,Popen}", "os.{system,popen}", "asyncio.create_subprocess_{exec,shell}"], kind: subprocess,
     target: {argument: 0, keyword: args}}
  - {call: [open, "{gzip,aiofiles}.open", "os.{remove,unlink,rename,replace}", "shutil.{copy*,move,rmtree}", "pathlib.Path()*.{open,unlink,read_text,read_bytes,write_text,write_bytes}"],
     kind: file}
  - {call: ["pika.*.basic_publish", "{kafka,aiokafka,confluent_kafka}.*Producer().{send,produce}"], kind: queue, target: {argument: 0, keyword: [routing_key, topic]}}

background:
  - {call: "{threading.Thread,multiprocessing.Process}", handler: {argument: 1, keyword: target}}
  - call: "asyncio{,.*}.{create_task,ensure_future}"

timers:
  - {call: [time.sleep, asyncio.sleep, "threading.Event().wait"], unit: s}

jobs:
  - {call: "schedule.*.do", handler: {argument: 0}, schedule: receiver}
  - {call: schedule.repeat, schedule: {argument: 0}}

events:
  - {call: atexit.register, handler: {argument: 0}, called: exit}

settings:
  reads:
    - {call: ["os.getenv", "os.environ.{get,setdefault}"], name: {argument: 0, keyword: key}, default: {argument: 1, keyword: default}}
    - {item: os.environ, required: true}
    - {call: os.environ.__contains__, only_tests: true}
  conversions: [strip, lower, upper]

examples:
  - files:
      app.py: |
        import subprocess
        import requests
        from flask import Flask
        app = Flask(__name__)
        def fetch(url):
            return requests.get(url)
        @app.get("/tides")
        def tides():
            fetch("https://tides.example.org/today")
        @app.get("/winds")
        def winds(host):
            fetch(f"https://{host}.example.org/")
            subprocess.run(["/usr/bin/convert", "map.png"])
    effects: ["GET /tides: http tides.example.org", "GET /winds: http", "GET /winds: subprocess convert"]
  - files:
      app.py: |
        import asyncio, schedule, threading, time
        def sweep(pause):
            while True:
                time.sleep(60)
        def once(): time.sleep(1)
        def bill(): ...
        def repeat(seconds):
            def decorate(function):
                async def loop():
                    while True:
                        await asyncio.sleep(seconds)
                return lambda: asyncio.ensure_future(loop())
            return decorate
        @repeat(5)
        def poll(): ...
        def ping():
            while True: ...
        def never_called(): threading.Thread(target=ping)
        def main():
            threading.Thread(target=sweep).start()
            threading.Thread(target=once).start()
            schedule.every(2).hours.do(bill)
    jobs: [sweep -> sweep at every 60 s, poll -> poll at repeat(5), bill -> bill at schedule.every(2).hours]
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
        is_on = "LIGHTS" in os.environ or DEBUG
        def app(environ): environ["REQUEST_METHOD"]
        try:
            os.environ["CAUGHT"]
        except KeyError:
            pass
    settings: [PORT = 80, STORE_URL required, LEVEL = info, LIGHTS, CAUGHT]
