name: Java
language: jvm

calls_out:
  - {call: ["org.springframework.web.client.RestTemplate().{*ForObject,*ForEntity,exchange,put,delete}", "org.springframework.web.*Client*.uri", "okhttp3.Request.Builder*.url"],
     kind: http, target: {argument: 0}}
  - {call: ["java.net.http.HttpClient*.send{,Async}", "java.net.URL().open{Connection,Stream}"], kind: http}
  - {call: ["org.springframework.mail.*Sender*.send", "{jakarta,javax}.mail.Transport.send"], kind: mail}
  - {call: [ProcessBuilder, "Runtime.getRuntime().exec"], kind: subprocess, target: {argument: 0}}
  - {call: ["java.nio.file.Files.{read*,write*,copy,move,delete*,new*Stream}", "java.io.File{Input,Output}Stream"], kind: file}
  - {call: "org.springframework.*.{Kafka,Rabbit,Jms}Template().{send,convertAndSend}", kind: queue, target: {argument: 0}}

settings:
  reads:
    - {call: "{java.lang.,}System.{getenv,getenv().get}"}
    - {call: "{java.lang.,}System.getenv().getOrDefault", default: {argument: 1}}
    - {item: "{java.lang.,}System.getenv()"}
  conversions: [ofNullable, toInt, toIntOrNull, toLong, toLongOrNull, toBoolean]
  fallbacks: [orElse, requireNonNullElse]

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
  - files:
      Dock.java: |
        import java.util.Optional;
        class Dock {
            String proxy = System.getenv("PROXY");
            String port = System.getenv().getOrDefault("PORT", "80");
            String zone = Optional.ofNullable(System.getenv("ZONE")).orElse("north");
        }
      Tide.kt: |
        val height = System.getenv("HEIGHT")?.toInt() ?: 3
    settings: [PROXY, PORT = 80, ZONE = north, HEIGHT = 3]
