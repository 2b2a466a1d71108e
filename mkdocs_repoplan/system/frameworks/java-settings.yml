name: java-settings
language: jvm

settings:
  reads:
    - {call: "{java.lang.,}System.{getenv,getenv().get}"}
    - {call: "{java.lang.,}System.getenv().getOrDefault", default: {argument: 1}}
    - {item: "{java.lang.,}System.getenv()"}
  conversions: [ofNullable, toInt, toIntOrNull, toLong, toLongOrNull, toBoolean]
  fallbacks: [orElse, requireNonNullElse]

examples:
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
