# Hosted services, Quartz.NET, Hangfire, and the notifications of MediatR and MassTransit.
name: dotnet-background
language: csharp

jobs:
  - extends: "{Microsoft.Extensions.Hosting.,}{BackgroundService,IHostedService}"
    runs: [ExecuteAsync, StartAsync]
    is_service: true
  - {extends: Quartz.IJob, runs: Execute}
  - call: "{Hangfire.,}{RecurringJob,IRecurringJobManager()}.AddOrUpdate"
    name: {argument: 0}
    handler: [{argument: 1}, {argument: 0}]
    schedule: [{argument: 2}, {argument: 1}]
timers:
  - {call: ["{System.Threading.Tasks.,}Task.Delay", "{System.Threading.,}Thread.Sleep"], unit: ms}
  - {call: "{System.Threading.,}PeriodicTimer", ticks: true}
queues:
  - {call: "{Hangfire.,}{BackgroundJob,IBackgroundJobClient()}.{Enqueue,Schedule}", target: {argument: 0}}
events:
  - {extends: "{MediatR.,}INotificationHandler", runs: Handle, name: type_argument}
  - {extends: "{MassTransit.,}IConsumer", runs: Consume, name: type_argument}
emits:
  - {method: Publish, target: [type_argument, {argument: 0}]}

examples:
  - files:
      Harbour.cs: |
        using Hangfire;
        using MediatR;
        class Moored {}
        class Mailer { public void Send() {} public void Digest() {} }
        class Greeter : INotificationHandler<Moored> {
            public void Handle(Moored moored) { BackgroundJob.Enqueue<Mailer>(mailer => mailer.Send()); }
        }
        class Sweeper(IMediator mediator) : BackgroundService {
            protected override async Task ExecuteAsync(CancellationToken stop) {
                RecurringJob.AddOrUpdate<Mailer>("digest", mailer => mailer.Digest(), Cron.Daily);
                while (!stop.IsCancellationRequested) {
                    await mediator.Publish(new Moored());
                    await Task.Delay(TimeSpan.FromMinutes(5), stop);
                }
            }
        }
    jobs:
      - Sweeper -> Sweeper.ExecuteAsync at every TimeSpan.FromMinutes(5)
      - Mailer.Send -> Mailer.Send
      - digest -> Mailer.Digest at Cron.Daily
    events: [Moored -> Greeter.Handle]
    callers: [Moored <- Sweeper.ExecuteAsync, Mailer.Send <- Greeter.Handle]
