# The controllers and console commands of Symfony.
name: Symfony
language: php
imports: ["Symfony.Component.Routing.{Attribute,Annotation}", Symfony.Component.Console]
controllers:
  - extends: Symfony.Bundle.FrameworkBundle.Controller.AbstractController
    marked_by: Symfony.Component.HttpKernel.Attribute.AsController
    named: "*{Controller,Action}"
    prefixes:
      - &route
        annotation: "Symfony.Component.Routing.{Attribute,Annotation}.Route"
        path: {argument: 0, keyword: path}
        methods: {keyword: methods}
    routes: [*route]
    guards:
      - {annotation: "{Symfony,Sensio}.*.{IsGranted,Security}", shows: {argument: 0, keyword: attribute}}
    overrides_inherit: false
command_line:
  classes:
    - extends: Symfony.Component.Console.Command.Command
      runs: [execute, __invoke]
      name: $defaultName
      help: $defaultDescription
      decorator: {call: "Symfony.*.AsCommand", name: {argument: 0, keyword: name}, help: {argument: 1, keyword: description}}
      options: configure
  changes:
    - {method: setName, name: {argument: 0}}
    - {method: setDescription, help: {argument: 0}}
  options:
    - {method: addArgument, names: {argument: 0}, help: {argument: 2}, default: {argument: 3}}
    - {method: addOption, long: {argument: 0}, short: {argument: 1}, help: {argument: 3}, default: {argument: 4}}
hooks:
  - symfony_routes.complete_routes
access:
  statuses:
    400: BadRequestHttpException
    # Not `createAccessDeniedException`, which gives a redirect or 401 to a visitor who is not signed in.
    403: AccessDeniedHttpException
    404: [NotFoundHttpException, createNotFoundException]
  responders: [Response, JsonResponse, json]
  checks:
    permission: [IsGranted, denyAccessUnlessGranted]

examples:
  - files:
      config/routes.yaml: |
        controllers:
          resource: {path: ../src/Controller/, namespace: App\Controller}
          prefix: /{_locale}
        home:
          path: /
      src/Controller/BoatController.php: |
        <?php
        namespace App\Controller;
        use Symfony\Component\Routing\Attribute\Route;
        use Symfony\Component\Security\Http\Attribute\IsGranted;
        #[Route('/boats')]
        class BoatController {
            #[Route('/{id<\d+>}', name: 'show', methods: ['GET'])]
            public function show() {}
            #[Route(path: '/sink'), IsGranted('ROLE_CREW')]
            public function sink() {}
            public function helper() {}
        }
      src/Controller/OarController.php: |
        <?php
        class OarController {
            /** @Route("/oars") */
            public function list() {}
        }
    routes:
      - GET /{_locale}/boats/{id} -> BoatController.show
      - ANY /{_locale}/boats/sink -> BoatController.sink [IsGranted(ROLE_CREW)]
    gaps: ["config/routes.yaml:4", "src/Controller/OarController.php:2"]
  - files:
      src/Commands.php: |
        <?php
        use Symfony\Component\Console\Attribute\AsCommand;
        use Symfony\Component\Console\Command\Command;
        #[AsCommand(name: 'boats:moor')]
        class Moor extends Command { function execute() {} }
        class Sail extends Command { protected static $defaultName = 'boats:sail'; function execute() {} }
        class Sink extends Command {
            function configure() { $this->setDescription('Sinks')->setName('boats:sink'); }
            function execute() {}
        }
    commands: ["boats:moor -> Moor.execute", "boats:sail -> Sail.execute", "boats:sink -> Sink.execute"]
