# The controllers of Symfony.
name: Symfony
language: php
imports: "Symfony.Component.Routing.{Attribute,Annotation}"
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
hooks:
  - symfony_routes.complete_routes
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
