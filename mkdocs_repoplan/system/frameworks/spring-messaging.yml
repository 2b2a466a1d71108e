# Spring's scheduled methods, application events and message listeners, and Quartz.
name: spring-messaging
language: jvm
imports: [org.springframework, org.quartz]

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

examples:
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
