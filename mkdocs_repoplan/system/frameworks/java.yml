name: Java
language: jvm

calls_out:
  - {call: ["org.springframework.web.client.RestTemplate().{*For{Object,Entity},exchange,put,delete}", "org.springframework.web.*Client*.uri", "okhttp3.Request.Builder*.url"],
     kind: http, target: {argument: 0}}
  - {call: ["java.net.http.HttpClient*.send{,Async}", "java.net.URL().open{Connection,Stream}"], kind: http}
  - {call: ["org.springframework.mail.*Sender*.send", "{jakarta,javax}.mail.Transport.send"], kind: mail}
  - {call: [ProcessBuilder, "Runtime.getRuntime().exec"], kind: subprocess, target: {argument: 0}}
  - {call: ["java.nio.file.Files.{read*,write*,copy,move,delete*,new*Stream}", "java.io.File{Input,Output}Stream"], kind: file}
  - {call: "org.springframework.*.{Kafka,Rabbit,Jms}Template().{send,convertAndSend}", kind: queue, target: {argument: 0}}

examples:
  - files:
      src/main/java/port/Tides.java: |
        package port;
        import org.springframework.web.bind.annotation.*;
        import org.springframework.web.client.RestTemplate;
        @RestController
        public class Tides {
          RestTemplate web;
          @GetMapping("/tides") Object now() { return web.getForObject("https://tides.example.org/now", String.class); }
        }
    effects: ["GET /tides: http tides.example.org"]
