# The controllers of Spring MVC and WebFlux, scheduled methods, events and message listeners, and Quartz.
name: Spring
language: jvm
imports: [org.springframework, org.quartz]

controllers:
  - marked_by: [org.springframework.stereotype.Controller, org.springframework.web.bind.annotation.RestController]
    prefixes:
      - &request_mapping
        annotation: org.springframework.web.bind.annotation.RequestMapping
        path: {argument: 0, keyword: [value, path]}
        methods: {keyword: method}
      - &exchange
        annotation: "org.springframework.web.service.annotation.{Http,Get,Post,Put,Patch,Delete}Exchange"
        path: {argument: 0, keyword: [value, url]}
        methods: {keyword: method}
    routes:
      - *request_mapping
      - *exchange
      - annotation: "org.springframework.web.bind.annotation.{Get,Post,Put,Patch,Delete}Mapping"
        path: {argument: 0, keyword: [value, path]}
    guards:
      - {annotation: org.springframework.security.access.prepost.PreAuthorize, shows: &value {argument: 0, keyword: value}, replaces: true}
      - {annotation: org.springframework.security.access.annotation.Secured, shows: *value, replaces: true}
      - {annotation: "{javax,jakarta}.annotation.security.{RolesAllowed,DenyAll}", shows: *value, replaces: true, lifted_by: "*.PermitAll"}
      - {annotation: "{org.apache.shiro.authz.annotation.Requires,cn.dev33.satoken.annotation.SaCheck}*", shows: *value}
    conditions: [org.springframework.context.annotation.Profile, "org.springframework.boot.autoconfigure.condition.ConditionalOn*"]
    conventions: spring

jobs:
  - call: org.springframework.scheduling.annotation.Scheduled
    schedule: {keyword: cron}
    schedule_parts: ["fixed{Rate,Delay}{,String}", timeUnit]
  - {call: org.springframework.scheduling.annotation.Async, queued_by_calling: true}
  - {extends: [org.quartz.Job, org.springframework.scheduling.quartz.QuartzJobBean], runs: [executeInternal, execute]}

events:
  - call: "org.springframework.*.{EventListener,TransactionalEventListener,ApplicationModuleListener}"
    name: [{argument: 0, keyword: [value, classes]}, parameter_type]
  - {extends: org.springframework.context.ApplicationListener, runs: onApplicationEvent, name: parameter_type}
  - {extends: "org.springframework.boot.{CommandLineRunner,ApplicationRunner}", runs: run, called: startup}
  - call: "org.springframework.*.{KafkaListener,RabbitListener,JmsListener}"
    name: {keyword: [topics, topicPattern, queues, destination]}

emits:
  - {method: [publishEvent, registerEvent], target: {argument: 0}}
  - call: ["org.springframework.kafka.*.send", "org.springframework.{amqp,jms}.*.convertAndSend"]
    target: {argument: 0}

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
  classes:
    - call: org.springframework.boot.context.properties.ConfigurationProperties
      prefix: {argument: 0, keyword: [prefix, value]}
      naming: kebab
      default_annotation: org.springframework.boot.context.properties.bind.DefaultValue

access:
  statuses: {400: badRequest, 404: notFound}
  responders: [status, ResponseEntity, sendError]
  checks:
    login: [authenticated, fullyAuthenticated]
    permission: ["has{,Any}{Role,Authority}", Secured, RolesAllowed]
    test: [PreAuthorize, PostAuthorize, access]
    nobody: [denyAll, DenyAll]
  matchers: ["{request,ant,mvc,path,regex}Matchers", anyRequest, anyExchange]

examples:
  - files:
      src/main/resources/application.yml: |
        server.servlet: {contextPath: /port}
        api: {base: "${API_BASE:/v1}"}
        ---
        spring.config.activate.on-profile: dev
        server.servlet.context-path: /dev
      src/main/java/Boats.java: |
        import org.springframework.context.annotation.Profile;
        import org.springframework.security.access.prepost.PreAuthorize;
        import org.springframework.web.bind.annotation.*;
        @RestController @RequestMapping({"${api.base}/boats", "/ships"}) @PreAuthorize("isAuthenticated()")
        class Boats {
            @GetMapping(Paths.ONE) void show() {}
            @PreAuthorize("hasRole('CREW')")
            @RequestMapping(method = {RequestMethod.PUT, RequestMethod.POST}, produces = "text/html") void save() {}
        }
        @RestController @Profile("dev") class Trials { @RequestMapping(path = "${unset}/try") void run() {} }
        class Paths { static final String ID = "{id:\\d{1,9}}"; static final String ONE = "/" + ID; }
    routes:
      - GET /port/v1/boats/{id} -> Boats.show [PreAuthorize(isAuthenticated())]
      - GET /port/ships/{id} -> Boats.show [PreAuthorize(isAuthenticated())]
      - PUT /port/v1/boats -> Boats.save [PreAuthorize(hasRole('CREW'))]
      - POST /port/v1/boats -> Boats.save [PreAuthorize(hasRole('CREW'))]
      - PUT /port/ships -> Boats.save [PreAuthorize(hasRole('CREW'))]
      - POST /port/ships -> Boats.save [PreAuthorize(hasRole('CREW'))]
      - ANY /port/…/try -> Trials.run if @Profile("dev")
    gaps: ["src/main/java/Boats.java:10"]
  - files:
      Docks.java: |
        import org.springframework.cloud.openfeign.FeignClient;
        import org.springframework.core.annotation.AliasFor;
        import org.springframework.web.bind.annotation.*;
        abstract class Crud<T> {
            @GetMapping("/{id}") T one(long id) {}
            @PostMapping T add(T item) {}
        }
        @Api("/docks") class Docks extends Crud<Dock> { @Override Dock add(Dock dock) {} }
        @RestController @RequestMapping
        @interface Api { @AliasFor(annotation = RequestMapping.class, attribute = "path") String[] value(); }
        @RequestMapping("/sea") interface TideApi { @GetMapping("/now") String now(); }
        @RestController class Tides implements TideApi { public String now() {} }
        @FeignClient("winds") @RequestMapping("/winds") interface Winds { @GetMapping("/now") String now(); }
        class CalmWinds implements Winds { public String now() {} }
        @RestController class Pets implements generated.PetsApi { @Override public void list() {} }
    routes:
      - GET /docks/{id} -> Crud.one
      - POST /docks -> Docks.add
      - GET /sea/now -> Tides.now
    gaps: ["Docks.java:15"]
  - files:
      Web.java: |
        import org.springframework.web.bind.annotation.*;
        class Web {
            void configurePathMatch(PathMatchConfigurer paths) {
                paths.addPathPrefix("/api", HandlerTypePredicate.forAnnotation(RestController.class));
            }
            WebSecurityCustomizer open() { return web -> web.ignoring().requestMatchers(POST, "/api/pets"); }
            SecurityFilterChain chain(HttpSecurity http) {
                return http.authorizeHttpRequests(rules -> rules
                    .requestMatchers(HttpMethod.GET, "/api/pets/*").permitAll()
                    .requestMatchers(antMatcher("/api/admin/**")).hasRole("ADMIN")
                    .anyRequest().authenticated()).build();
            }
        }
        @RestController class Pets {
            @GetMapping("/pets/{id}") void show() {}
            @DeleteMapping("/pets/{id}") void remove() {}
            @PostMapping("/pets") void add() {}
            @GetMapping("/admin") void manage() {}
        }
    routes:
      - GET /api/pets/{id} -> Pets.show
      - DELETE /api/pets/{id} -> Pets.remove [authenticated]
      - POST /api/pets -> Pets.add
      - GET /api/admin -> Pets.manage [hasRole(ADMIN)]
  - files:
      Harbour.java: |
        import org.springframework.context.ApplicationEventPublisher;
        import org.springframework.context.event.EventListener;
        import org.springframework.kafka.annotation.KafkaListener;
        import org.springframework.scheduling.annotation.*;
        class Moored {}
        class Harbour {
            ApplicationEventPublisher events;
            @Scheduled(cron = "0 0 1 * * ?") void sweep() { events.publishEvent(new Moored()); }
            @Scheduled(fixedRate = 5000) void poll() { mail(); }
            @Async void mail() {}
            @EventListener void greet(Moored event) {}
            @KafkaListener(topics = {"tides", "winds"}) void note(String text) {}
        }
    jobs:
      - Harbour.sweep -> Harbour.sweep at 0 0 1 * * ?
      - Harbour.poll -> Harbour.poll at fixedRate=5000
      - Harbour.mail -> Harbour.mail
    events: [Moored -> Harbour.greet, tides -> Harbour.note, winds -> Harbour.note]
    callers: [Moored <- Harbour.sweep, Harbour.mail <- Harbour.poll]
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
  - files:
      Dock.kt: |
        import org.springframework.beans.factory.annotation.Value
        import org.springframework.boot.context.properties.ConfigurationProperties
        @ConfigurationProperties(prefix = "dock")
        class Dock {
          var maxBoats: Int = 12
        }
        @ConfigurationProperties("crane")
        data class Crane(val height: Int = 3)
        class Tides(@Value("\${tides.zone:north}") val zone: String)
    settings: [dock.max-boats = 12, crane.height = 3, tides.zone = north]
