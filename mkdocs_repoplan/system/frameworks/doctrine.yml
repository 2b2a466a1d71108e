name: Doctrine
language: php
imports: Doctrine.ORM.Mapping

entities:
  - decorator: Doctrine.ORM.Mapping.Entity
    table: [{decorator: Doctrine.ORM.Mapping.Table, argument: 0, keyword: name}]
    fields:
      - {call: "Doctrine.ORM.Mapping.{Column,Embedded}", type: {keyword: type}, states: {keyword: enumType}}
    relations:
      - {call: Doctrine.ORM.Mapping.OneToOne, cardinality: one-to-one, target: {keyword: targetEntity}}
      - {call: Doctrine.ORM.Mapping.OneToMany, cardinality: one-to-many, target: {keyword: targetEntity}}
      - {call: Doctrine.ORM.Mapping.ManyToOne, cardinality: many-to-one, target: {argument: 0, keyword: targetEntity}}
      - {call: Doctrine.ORM.Mapping.ManyToMany, cardinality: many-to-many, target: {argument: 0, keyword: targetEntity}}
    join_table: {decorator: Doctrine.ORM.Mapping.JoinTable, argument: 0, keyword: name}
    defines_schema: true
    conventions: jpa

queries:
  reads: ["find{,All,By*,OneBy*}", count, "get{,OneOrNull,Single,SingleScalar,Array}Result"]
  one_row: "find{,OneBy*}"
  passes: [createQueryBuilder, getQuery, "{,and,or}{W,w}here", "{left,inner,}{J,j}oin", "{addO,o}rderBy", "{addS,s}elect", "set{Parameter*,*Result*}"]
  links: [add, removeElement, clear]
  commits: "Doctrine.*Manager*.flush"
  loads_parameters: true
  calls:
    - {call: "Doctrine.*Manager*.{persist,remove}", does: write}
    - {call: "Doctrine.*Manager*.find", does: read}
    - {call: "Doctrine.*.getRepository", does: nothing}

examples:
  - files:
      src/Boat.php: |
        <?php
        namespace App;
        use Doctrine\ORM\Mapping as ORM;
        #[ORM\Entity]
        class Boat {
            #[ORM\Column] private string $name;
            public function rename(string $name) { $this->name = $name; }
        }
      src/BoatController.php: |
        <?php
        namespace App;
        use Doctrine\ORM\EntityManagerInterface;
        use Symfony\Component\Routing\Attribute\Route;
        class BoatController {
            #[Route('/boats', methods: ['PUT'])]
            public function rename(EntityManagerInterface $em) {
                $em->getRepository(Boat::class)->find(1)->rename('x');
                $em->flush();
            }
        }
    effects: ["PUT /boats: read Boat", "PUT /boats: write Boat"]
  - files:
      src/Entity/Boat.php: |
        <?php
        namespace App\Entity;

        use Doctrine\Common\Collections\Collection;
        use Doctrine\ORM\Mapping as ORM;
        use Symfony\Component\Uid\Uuid;

        #[ORM\Entity]
        #[ORM\Table(name: '`boats`')]
        class Boat
        {
            #[ORM\Id, ORM\Column]
            private ?int $id = null;
            private int $speed;
            #[ORM\ManyToOne(inversedBy: 'boats')]
            private ?DryDock $dock = null;
        }

        #[ORM\Entity]
        class DryDock
        {
            #[ORM\Column(type: 'string')]
            private $name;
            #[ORM\OneToMany(targetEntity: Boat::class, mappedBy: 'dock')]
            private Collection $boats;
        }
    entities: ["Boat in boats: id", "DryDock in dry_dock: name"]
    relations: [Boat.dock many-to-one DryDock, DryDock.boats one-to-many Boat]
