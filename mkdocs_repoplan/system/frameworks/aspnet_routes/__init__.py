"""The routes of ASP.NET Core that are not those of controllers, as far as rules cannot state them."""
