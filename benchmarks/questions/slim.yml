repository: slimphp/Slim
commit: 038fd5713d5a41636fdff0e8dcceedecdd17fc17
kind: library
questions:
  - question: "What is Slim for, and how is it used?"
    essential:
      - "A PHP micro-framework for web applications and APIs (README.md)"
      - "Make an app with AppFactory::create(), add routes such as $app->get(pattern, handler), and call
        $app->run() (README.md)"
      - "A handler takes a PSR-7 request, a response and the route's arguments, and returns a response
        (README.md)"
    further:
      - "A PSR-7 implementation must be installed separately (README.md)"
      - "Error handling is added with addErrorMiddleware (README.md)"
      - "Routes can be grouped (Slim/Routing/RouteCollectorProxy.php)"
  - question: "What are its central types, and how do they differ?"
    essential:
      - "App is the front: it registers routes and middleware and handles a request; AppFactory builds it
        (Slim/App.php, Slim/Factory/AppFactory.php)"
      - "A Route is methods, a pattern, a callable and its own middleware; RouteCollector holds the routes
        (Slim/Routing/Route.php, Slim/Routing/RouteCollector.php)"
      - "MiddlewareDispatcher is the stack of PSR-15 middleware around a final handler
        (Slim/MiddlewareDispatcher.php)"
      - "RouteResolver matches a request to a route, and RouteRunner runs it (Slim/Routing/RouteResolver.php,
        Slim/Routing/RouteRunner.php)"
    further:
      - "RouteCollectorProxy gives get, post and group to App and to groups
        (Slim/Routing/RouteCollectorProxy.php)"
      - "RouteParser builds URLs from route names (Slim/Routing/RouteParser.php)"
      - "CallableResolver turns strings and container entries into callables (Slim/CallableResolver.php)"
      - "RouteContext reads the routing results from a request (Slim/Routing/RouteContext.php)"
  - question: "What happens on $app->run(), from the request to the emitted response?"
    essential:
      - "run builds a request from PHP's globals and passes it through the middleware, last added first
        (Slim/App.php, Slim/MiddlewareDispatcher.php)"
      - "RoutingMiddleware matches it with FastRoute; the innermost RouteRunner does so if that has not
        happened (Slim/Routing/RouteRunner.php)"
      - "The Route runs its group and route middleware, then resolves and calls the handler
        (Slim/Routing/Route.php)"
      - "The response goes back out, and ResponseEmitter sends headers and body (Slim/App.php,
        Slim/ResponseEmitter.php)"
    further:
      - "No match throws a 404 or 405 exception (Slim/Middleware/RoutingMiddleware.php)"
      - "Exceptions become responses only if ErrorMiddleware was added (Slim/Middleware/ErrorMiddleware.php)"
      - "An invocation strategy decides the handler's arguments (Slim/Handlers/Strategies)"
      - "The body is emptied for HEAD (Slim/App.php)"
  - question: "What is public in Slim, and what is deprecated?"
    essential:
      - "Users work with AppFactory, App, the interfaces, the bundled middleware and the HTTP exceptions
        (README.md, Slim/Interfaces, Slim/Middleware, Slim/Exception)"
      - "No current code is marked deprecated; what Slim 4 dropped is listed in the upgrade guide
        (UPGRADING.md)"
    further:
      - "pathFor and relativePathFor gave way to RouteParser's urlFor and relativeUrlFor (UPGRADING.md)"
      - "Double-pass middleware gave way to PSR-15 (UPGRADING.md)"
      - "Router was split into RouteCollector, RouteRunner and RouteParser (UPGRADING.md)"
      - "Nothing is marked internal; CallableResolver and RouteContext are final (Slim/CallableResolver.php,
        Slim/Routing/RouteContext.php)"
  - question: "What does Slim leave to its dependencies?"
    essential:
      - "Route matching is done by nikic/fast-route (composer.json, Slim/Routing/Dispatcher.php)"
      - "Requests and responses come from a PSR-7 package that you choose, which Slim detects (README.md,
        Slim/Factory/Psr17)"
      - "It ships no container; any PSR-11 one is optional (UPGRADING.md, Slim/App.php)"
    further:
      - "Middleware and handler contracts are PSR-15, and logging is PSR-3 (composer.json)"
      - "slim/http's decorators are applied if installed (README.md)"
      - "PHP-DI is the suggested container (composer.json)"
  - question: "How is Slim meant to be extended?"
    essential:
      - "Mainly by PSR-15 middleware or callables, added with add() to the app, a group or a route
        (Slim/App.php, Slim/Routing/RouteGroup.php, Slim/Routing/Route.php)"
      - "Supply a container, or your own implementation of a core interface, through AppFactory
        (Slim/Factory/AppFactory.php, Slim/Interfaces)"
      - "Register your own error handlers and renderers (Slim/Middleware/ErrorMiddleware.php,
        Slim/Handlers/ErrorHandler.php)"
    further:
      - "An InvocationStrategyInterface changes how handlers are called (Slim/Routing/RouteCollector.php)"
      - "registerBodyParser adds a media type (Slim/Middleware/BodyParsingMiddleware.php)"
      - "The middleware added last runs first (Slim/MiddlewareDispatcher.php)"
  - question: "How do I install, test and configure Slim?"
    essential:
      - "`composer require slim/slim` and a PSR-7 package such as slim/psr7, on PHP 7.4 or later (README.md)"
      - "`composer install`, then `composer test`, which runs PHPUnit, phpcs and PHPStan (README.md,
        composer.json)"
      - "It is configured in code, by AppFactory's setters and by adding middleware, with no settings file
        (Slim/Factory/AppFactory.php, Slim/App.php)"
    further:
      - "Try it with `php -S localhost:8000 -t public` (README.md)"
      - "addErrorMiddleware's flags control showing and logging error details (Slim/App.php)"
      - "setBasePath serves from a subfolder, and setCacheFile caches routes
        (Slim/Routing/RouteCollector.php)"
  - question: "Why is Slim built this way?"
    essential:
      - "The stated aim is a micro-framework for quickly writing simple yet powerful applications and APIs
        (README.md)"
      - "There is no design document: the upgrade guide says what was unbundled, but hardly why
        (UPGRADING.md)"
    further:
      - "You choose the PSR-7 implementation that best fits your application (README.md)"
      - "Double-pass middleware was the price of supporting PSR-15 (UPGRADING.md)"
      - "Error handling, method override and output buffering became optional middleware (UPGRADING.md)"
