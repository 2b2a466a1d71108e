name: Node.js
language: javascript

calls_out:
  - {call: [fetch, node-fetch, undici.request, "{axios,got,ky}{,.create()}{,.get,.post,.put,.patch,.delete}", "{http,https}.{get,request}", "@nestjs/axios.HttpService().{get,post,put,patch,delete}"],
     kind: http, target: {argument: 0, keyword: url}}
  - {call: ["nodemailer.*.sendMail", "@sendgrid/mail.send", "resend.Resend().emails.send", "@nestjs-modules/mailer.*.sendMail"], kind: mail}
  - {call: ["child_process.{exec,execFile,spawn,fork}{,Sync}", "execa{,.execa}"], kind: subprocess, target: {argument: 0}}
  - {call: "{fs,fs/promises,fs.promises,fs-extra}.{readFile,writeFile,appendFile,unlink,rm,rename,copyFile,createReadStream,createWriteStream}{,Sync}", kind: file}
  - {call: ["kafkajs.*roducer().send", "amqplib.*.{sendToQueue,publish}"], kind: queue, target: {keyword: topic}}

examples:
  - files:
      app.js: |
        const { writeFile } = require("node:fs/promises");
        require("express")().get("/tides", async () => writeFile("a", await fetch("https://tides.example.org")));
    effects: ["GET /tides: http tides.example.org", "GET /tides: file"]
