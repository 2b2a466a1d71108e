name: Razor Pages
language: csharp
files: "*.cshtml"
hooks: [aspnet_routes.razor_pages.find_pages]
examples:
  - files:
      Program.cs: services.AddRazorPages(o => o.Conventions.AuthorizeFolder("/Boats"));
      Pages/Index.cshtml: "@page\n"
      Pages/Shared/_Layout.cshtml: "<html></html>\n"
      Areas/Crew/Pages/List.cshtml: "@page \"/people\"\n"
      Pages/Boats/Edit.cshtml: "@page \"{id:int}\"\n@model EditModel\n"
      Pages/Boats/Edit.cshtml.cs: |
        public class EditModel : PageModel {
            public void OnGet(int id) {}
            public async Task OnPostAsync() {}
            public async Task OnPostSinkAsync() {}
        }
    routes:
      - GET /
      - GET /people
      - GET /Boats/Edit/{id} -> EditModel.OnGet [AuthorizeFolder]
      - POST /Boats/Edit/{id} -> EditModel.OnPostAsync [AuthorizeFolder]
      - POST /Boats/Edit/{id} -> EditModel.OnPostSinkAsync [AuthorizeFolder] if ?handler=Sink
