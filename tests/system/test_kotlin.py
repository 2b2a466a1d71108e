"""Kotlin's code is read by the rules for Java."""

SHOP = {
    "Pets.kt": r"""
        package shop
        import org.springframework.beans.factory.annotation.Value
        import org.springframework.web.bind.annotation.*
        const val BASE = "/v1"

        @RestController
        @RequestMapping("$BASE/pets")
        class Pets(private val store: PetStore, @Value("\${shop.page:20}") val page: Int) {
            @GetMapping(value = ["/{id}", "/one"])
            fun show(@PathVariable id: Long) = store.findById(id)

            @RequestMapping(method = arrayOf(RequestMethod.POST), produces = ["text/html"])
            fun add(pets: List<Pet>) {
                pets.forEach { store.save(it) }
            }
        }
        """,
    "Pet.kt": """
        package shop
        import jakarta.persistence.*
        import org.springframework.data.jpa.repository.JpaRepository

        @Entity
        class Pet(@Id val id: Long, var name: String) {
            @ManyToOne
            var mother: Pet? = null
            val label: String get() = name.trim()
            val initial: String by lazy { name.take(1) }
        }

        interface PetStore : JpaRepository<Pet, Long>
        """,
    "Options.kt": """
        package shop
        import org.springframework.boot.context.properties.ConfigurationProperties

        @ConfigurationProperties("shop")
        data class Options(val host: String = "localhost") {
            var open: Boolean = true
        }

        @ConfigurationProperties("till") class Till { var float: Int = 50 }

        fun port(): String {
            return System.getenv("PORT") ?: "80"
        }
        """,
}


def test_springs_routes_entities_and_settings_are_found(system_of):
    system = system_of(SHOP)
    assert {
        route.label: (route.handler, [(effect.kind, effect.target) for effect in route.effects])
        for route in system.entry_points
    } == {
        "GET /v1/pets/{id}": ("Pets.kt::Pets.show", [("read", "Pet")]),
        "GET /v1/pets/one": ("Pets.kt::Pets.show", [("read", "Pet")]),
        "POST /v1/pets": ("Pets.kt::Pets.add", [("write", "Pet")]),
    }
    [pet] = system.entities
    assert [field.name for field in pet.fields] == ["id", "name"]
    assert [(relation.name, relation.target) for relation in pet.relations] == [("mother", "Pet")]
    assert {setting.name: setting.default for setting in system.settings} == {
        "PORT": "80",
        "shop.host": "localhost",
        "shop.open": "true",
        "shop.page": "20",
        "till.float": "50",
    }
    assert not system.gaps
