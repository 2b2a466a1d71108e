name: Rake
language: ruby
files: ["*.rake", "{*/,}Rakefile"]

hooks: [rake.tasks]

examples:
  - files:
      lib/tasks/boats.rake: |
        namespace :boats do
          desc "Moors all"
          task moor: :environment do
          end
          task(:sail, [:to] => :environment) { }
          task "sink" => :moor
        end
      lib/plan.rb: task :other
    commands: ["boats:moor", "boats:sail", "boats:sink"]
