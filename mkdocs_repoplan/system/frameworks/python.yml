name: Python
language: python

calls_out:
  - {call: ["{requests,httpx}.{,Session().,session().,Client().,AsyncClient().}{get,post,put,patch,delete,head}", "aiohttp.ClientSession().{get,post,put,patch,delete}",
            urllib.request.urlopen], kind: http, target: {argument: 0, keyword: url}}
  - {call: "{requests,httpx,aiohttp,urllib3}.{,*().}{request,stream}", kind: http, target: {argument: 1, keyword: url}}
  - {call: ["smtplib.SMTP*().{sendmail,send_message}", "aiosmtplib.*send*", "flask_mail.Mail().send", "emails.Message().send"], kind: mail}
  - {call: ["subprocess.{run,call,check_call,check_output,Popen}", "os.{system,popen}", "asyncio.create_subprocess_{exec,shell}"], kind: subprocess,
     target: {argument: 0, keyword: args}}
  - {call: [open, "{gzip,aiofiles}.open", "os.{remove,unlink,rename,replace}", "shutil.{copy*,move,rmtree}", "pathlib.Path()*.{open,unlink,read_text,read_bytes,write_text,write_bytes}"],
     kind: file}
  - {call: ["pika.*.basic_publish", "{kafka,aiokafka,confluent_kafka}.*Producer().{send,produce}"], kind: queue, target: {argument: 0, keyword: [routing_key, topic]}}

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
