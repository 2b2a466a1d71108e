name: .NET
language: csharp

calls_out:
  - {call: "{*.,}{HttpClient(),IHttpClientFactory().CreateClient()}.{Get,Post,Put,Patch,Delete,Send}*Async", kind: http, target: {argument: 0}}
  - {call: "{*.,}SmtpClient().Send*", kind: mail}
  - {call: "{*.,}Process.Start", kind: subprocess, target: {argument: 0}}
  - {call: "{System.IO.,}File.{Read*,Write*,Append*,Open*,Create,Delete,Move,Copy}", kind: file}
message_buses:
  - {call: "{*.,}{IMediator,ISender}().Send", handlers: "{*.,}IRequestHandler", method: Handle}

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
