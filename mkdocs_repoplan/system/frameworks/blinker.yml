name: Blinker
language: python
imports: [blinker, flask, flask_login]

events:
  - call: ["{blinker,flask.signals}.*.connect", "flask{,_login}.{request,template,appcontext,got,user}_*.connect"]
    name: [receiver_name, receiver]
    handler: {argument: 0}
emits:
  - {method: [send, send_async], target: [receiver_name, receiver]}

examples:
  - files:
      signals.py: |
        from blinker import signal
        moored = signal("boat-moored")
        @moored.connect
        def greet(): ...
        def moor(): signal("boat-moored").send()
    events: [boat-moored -> greet]
    callers: [boat-moored <- moor]
