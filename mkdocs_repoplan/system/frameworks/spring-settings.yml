# The properties of Spring Boot, and of MicroProfile as in Quarkus.
name: spring-settings
language: jvm
imports: [org.springframework, org.eclipse.microprofile.config, io.quarkus]

settings:
  separator: .
  files: "{application,bootstrap}{,-*}.{properties,yml,yaml}"
  reads:
    - {call: org.springframework.beans.factory.annotation.Value, name: {argument: 0, keyword: value}, placeholders: true}
    - {call: "org.springframework.core.env.*Environment().getProperty", default: {argument: -1}, not_default: ["*.class", "*::class.java"]}
    - {call: "org.springframework.core.env.*Environment().getRequiredProperty", required: true}
    - call: org.springframework.boot.autoconfigure.condition.ConditionalOnProperty
      name: {argument: 0, keyword: [name, value]}
      prefix: {keyword: prefix}
    - {call: org.eclipse.microprofile.config.inject.ConfigProperty, name: {keyword: name}, default: {keyword: defaultValue}}
  classes:
    - call: org.springframework.boot.context.properties.ConfigurationProperties
      prefix: {argument: 0, keyword: [prefix, value]}
      naming: kebab
      default_annotation: org.springframework.boot.context.properties.bind.DefaultValue

examples:
  - files:
      src/main/java/Dock.java: |
        import org.springframework.beans.factory.annotation.Value;
        import org.springframework.boot.context.properties.ConfigurationProperties;
        @ConfigurationProperties(prefix = "dock")
        class Dock {
            static final int LIMIT = 1;
            private int maxBoats = 12;
            private int depth = 2;
            private final Crane crane = new Crane();
            static class Crane { private String name; }
        }
        class Tides {
            @Value("${tides.zone:north}") String zone;
            @Value("${tides.url}") String url;
        }
      src/main/resources/application.yml: |
        dock:
          depth: 5
        server.port: ${PORT:80}
      src/main/resources/application-dev.yml: |
        dock:
          maxBoats: 1
    settings:
      [dock.max-boats = 12, dock.depth = 5, dock.crane.name, tides.zone = north, tides.url required, "server.port = ${PORT:80}", PORT = 80]
