repository: huginn/huginn
commit: 9faad4aeee0d97570693377e0a281567e775abb4
kind: application
questions:
  - question: "What is Huginn for, and what runs where?"
    essential:
      - "A self-hosted IFTTT or Zapier: agents watch and act online, passing events along a directed graph
        (README.md)"
      - "A Rails web process serves the UI and incoming web requests (Procfile, config/routes.rb)"
      - "A separate jobs process runs the scheduler, the Delayed Job worker and long-running agents (Procfile,
        bin/threaded.rb, lib/agent_runner.rb)"
    further:
      - "MySQL or PostgreSQL holds both the data and the job queue (README.md, db)"
      - "Scheduler and workers can also run as separate processes (Procfile)"
      - "Docker images come as all-in-one or one process per container (docker/multi-process,
        docker/single-process)"
  - question: "What data does Huginn keep, and how is it related?"
    essential:
      - "A User owns Agents; every kind of agent is a subclass in one table, with JSON options and memory
        (app/models/agent.rb)"
      - "An agent creates many Events, each with a JSON payload (app/models/event.rb)"
      - "A Link joins a source agent to a receiver agent, which makes the graph (app/models/link.rb)"
      - "Scenarios group agents, many-to-many (app/models/scenario.rb)"
    further:
      - "A ControlLink joins a controlling agent to its target (app/models/control_link.rb)"
      - "UserCredentials hold secrets and Services hold OAuth accounts (app/models/user_credential.rb,
        app/models/service.rb)"
      - "AgentLogs record an agent's messages and errors (app/models/agent_log.rb)"
      - "Events expire according to the agent's keep_events_for (app/models/agent.rb)"
  - question: "What happens when an agent runs on its schedule and its event reaches the next agent?"
    essential:
      - "The scheduler queues a job per schedule, which queues an AgentCheckJob per agent; that calls the
        agent's check (lib/huginn_scheduler.rb, app/jobs/agent_check_job.rb)"
      - "The agent calls create_event, which writes an Event row (app/models/agent.rb)"
      - "Every minute Agent.receive! finds new events along Links and queues an AgentReceiveJob for each
        receiver (lib/huginn_scheduler.rb, app/models/agent.rb)"
      - "That job calls the receiver's receive(events), which acts or emits more events
        (app/jobs/agent_receive_job.rb)"
    further:
      - "last_checked_event_id marks what a receiver has been given (app/models/agent.rb)"
      - "A receiver with propagate_immediately is queued as soon as the event is created
        (app/models/event.rb)"
      - "Disabled and deactivated agents are skipped (app/models/agent.rb)"
      - "An exception is logged on the agent and raised again, so that the job is retried
        (app/jobs/agent_check_job.rb)"
  - question: "Who may do what in Huginn, and where is that checked?"
    essential:
      - "A Devise login is required by default, by authenticate_user!
        (app/controllers/application_controller.rb)"
      - "Users reach only their own agents and events, because controllers query through current_user
        (app/controllers/agents_controller.rb)"
      - "User management and the jobs page need an admin, by authenticate_admin!
        (app/controllers/admin/users_controller.rb, app/controllers/jobs_controller.rb)"
      - "Web requests to agents skip login; each agent must check the secret in the URL itself
        (app/controllers/web_requests_controller.rb)"
    further:
      - "Signing up needs an invitation code by default (app/models/user.rb, .env.example)"
      - "Linked agents and scenarios must have the same owner (app/models/agent.rb)"
      - "Anyone may export a public scenario (app/controllers/scenarios_controller.rb)"
      - "Dangerous agents, such as the shell one, need ENABLE_INSECURE_AGENTS (.env.example)"
  - question: "What runs in the background in Huginn, and when?"
    essential:
      - "HuginnScheduler triggers agents on their schedules, from every minute to weekly or at a fixed hour
        (lib/huginn_scheduler.rb)"
      - "It queues event propagation every minute (lib/huginn_scheduler.rb)"
      - "Delayed Job workers run the queued check and receive jobs (app/jobs,
        config/initializers/delayed_job.rb)"
    further:
      - "Expired events are removed every six hours by default, and old failed jobs hourly
        (lib/huginn_scheduler.rb)"
      - "LongRunnable agents (Twitter stream, Jabber, local file) get threads from AgentRunner
        (lib/agent_runner.rb, app/concerns/long_runnable.rb)"
      - "A job gets five attempts and, by default, two minutes (config/initializers/delayed_job.rb)"
      - "SchedulerAgents' cron entries are refreshed every minute (lib/huginn_scheduler.rb)"
  - question: "Where do I add one more kind of agent?"
    essential:
      - "Add a subclass of Agent, in module Agents, as a file in app/models/agents (app/models/agents)"
      - "It is found by its file name, with no list to edit (app/concerns/assignable_types.rb)"
      - "Implement check and/or receive, emitting with create_event, and also working? (app/models/agent.rb)"
    further:
      - "Give it a description, default_options and validate_options (app/models/agent.rb)"
      - "Declare its abilities with default_schedule, cannot_be_scheduled!, cannot_receive_events! or
        can_dry_run! (app/models/agent.rb)"
      - "Complex or specific agents should be gems, loaded by ADDITIONAL_GEMS (README.md)"
      - "Every agent has a spec (spec/models/agents, README.md)"
      - "Implement receive_web_request to take webhooks (app/controllers/web_requests_controller.rb)"
  - question: "How do I run, test, configure and deploy Huginn?"
    essential:
      - "Configure it in .env, copied from .env.example, setting at least APP_SECRET_TOKEN (README.md)"
      - "`bundle`, rake db:create, db:migrate and db:seed, then `bundle exec foreman start`, on port 3000
        (README.md)"
      - "`bundle exec rspec` runs the tests (README.md)"
      - "Deploy with the official Docker image, or on Heroku, OpenShift or by hand (README.md,
        doc/docker/install.md, doc/manual)"
    further:
      - "The seeded login is admin / password (README.md)"
      - "PostgreSQL needs DATABASE_ADAPTER=postgresql (README.md)"
      - "Feature specs need Chrome and ChromeDriver, or the Docker test environment (README.md)"
      - "In development, mail is caught at /letter_opener (README.md)"
  - question: "Why is Huginn built this way?"
    essential:
      - "It is meant to be hackable and on your own server, so that you know who has your data (README.md)"
      - "There is no design document in the repository; other reasons are short notes (README.md, doc)"
    further:
      - "General agents stay in the core, and complex or specific ones are meant to be gems (README.md)"
      - "The threaded worker uses less memory but can be slower than separate processes (Procfile)"
      - "Jobs take ids because these serialize better than records (app/models/agent.rb)"
      - "Insecure agents are off unless you trust every user (.env.example)"
