name: MicroProfile Config
language: jvm
imports: [org.eclipse.microprofile.config, io.quarkus]

settings:
  separator: .
  files: "application{,-*}.{properties,yml,yaml}"
  reads:
    - {call: org.eclipse.microprofile.config.inject.ConfigProperty, name: {keyword: name}, default: {keyword: defaultValue}}

examples:
  - files:
      Dock.java: |
        import org.eclipse.microprofile.config.inject.ConfigProperty;
        class Dock { @ConfigProperty(name = "dock.berths", defaultValue = "12") int berths; }
      application.properties: dock.zone=north
    settings: [dock.berths = 12, dock.zone = north]
