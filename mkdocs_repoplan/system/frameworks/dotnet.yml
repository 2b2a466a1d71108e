# .NET's own libraries and hosted services, with Quartz.NET, Hangfire, MediatR and MassTransit.
name: .NET
language: csharp

calls_out:
  - {call: "{*.,}{HttpClient(),IHttpClientFactory().CreateClient()}.{Get,Post,Put,Patch,Delete,Send}*Async", kind: http, target: {argument: 0}}
  - {call: "{*.,}SmtpClient().Send*", kind: mail}
  - {call: "{*.,}Process.Start", kind: subprocess, target: {argument: 0}}
  - {call: "{System.IO.,}File.{Read*,Write*,Append*,Open*,Create,Delete,Move,Copy}", kind: file}

message_buses:
  - {call: "{*.,}{IMediator,ISender}().Send", handlers: "{*.,}IRequestHandler", method: Handle}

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

settings:
  separator: ":"
  files: "appsettings{,.*}.json"
  roots: ["{*.,}{IConfiguration,IConfigurationRoot,ConfigurationManager}()*", "*Builder*.Configuration*"]
  sections: [GetSection, GetRequiredSection]
  reads:
    - {call: "{System.,}Environment.GetEnvironmentVariable"}
    - item:
        - "{*.,}{IConfiguration,IConfigurationRoot,ConfigurationManager}(){,*.GetSection(),*.GetRequiredSection()}"
        - "*Builder*.Configuration{,*.GetSection(),*.GetRequiredSection()}"
    - call: ["{*.,}{IConfiguration,IConfigurationRoot,ConfigurationManager}()*.GetValue", "*Builder*.Configuration*.GetValue"]
      default: {argument: 1}
    - {call: "*.GetConnectionString", prefix: "ConnectionStrings:"}
  classes:
    - {call: "*.Configure", section: {argument: -1}}
    - {call: "*.{GetSection,GetRequiredSection}().Get"}
    - {call: "*.{GetSection,GetRequiredSection}().Bind", target: {argument: 0}}
    - {call: "*.AddOptions().Bind", section: {argument: 0}}
    - {call: "*.AddOptions().BindConfiguration", prefix: {argument: 0}}

examples:
  - files:
      Tides.cs: |
        using MediatR;
        using Microsoft.AspNetCore.Mvc;
        public record Ask : IRequest;
        public class Answer(HttpClient web) : IRequestHandler<Ask> {
          public Task Handle(Ask ask) => web.GetAsync("https://tides.example.org/now");
        }
        public class TidesController(IMediator mediator) : ControllerBase {
          [HttpGet("/tides")] public Task Now() => mediator.Send(new Ask());
        }
    effects: ["GET /tides: http tides.example.org"]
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
  - files:
      Program.cs: |
        var builder = WebApplication.CreateBuilder(args);
        var port = Environment.GetEnvironmentVariable("PORT") ?? "80";
        var zone = builder.Configuration["Tides:Zone"];
        var height = builder.Configuration.GetSection("Tides").GetValue<int>("Height", 3);
        var store = builder.Configuration.GetConnectionString("Store");
        builder.Services.Configure<DockOptions>(builder.Configuration.GetSection("Dock"));
        public class DockOptions
        {
            public const string Section = "Dock";
            public int Berths { get; set; } = 12;
            public int Depth { get; set; } = 2;
        }
      appsettings.json: |
        { // As shipped.
          "Dock": {"Depth": 5} }
      appsettings.Development.json: '{"Dock": {"Berths": 1}}'
    settings: [PORT = 80, "Tides:Zone", "Tides:Height = 3", "ConnectionStrings:Store", "Dock:Berths = 12", "Dock:Depth = 5"]
