# The environment in .NET, and Microsoft.Extensions.Configuration.
name: dotnet-settings
language: csharp

settings:
  separator: ":"
  files: "appsettings{,.*}.json"
  roots: ["{*.,}{IConfiguration,IConfigurationRoot,ConfigurationManager}()*", "{*.,}*Builder*.Configuration*"]
  sections: [GetSection, GetRequiredSection]
  reads:
    - {call: "{System.,}Environment.GetEnvironmentVariable"}
    - item: "{{*.,}{IConfiguration,IConfigurationRoot,ConfigurationManager}(),*Builder*.Configuration}{,*.GetSection(),*.GetRequiredSection()}"
    - {call: "{{*.,}{IConfiguration,IConfigurationRoot,ConfigurationManager}(),*Builder*.Configuration}*.GetValue", default: {argument: 1}}
    - {call: "*.GetConnectionString", prefix: "ConnectionStrings:"}
  classes:
    - {call: "*.Configure", section: {argument: -1}}
    - {call: "*.{GetSection,GetRequiredSection}().Get"}
    - {call: "*.{GetSection,GetRequiredSection}().Bind", target: {argument: 0}}
    - {call: "*.AddOptions().Bind", section: {argument: 0}}
    - {call: "*.AddOptions().BindConfiguration", prefix: {argument: 0}}

examples:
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
