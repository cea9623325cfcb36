name: sqlbayes
version: "0.3.0"
config-version: 2
require-dbt-version: [">=1.10.8", "<3.0.0"]

profile: sqlbayes_demo

# The demo exists only under its own profile. A project that installs the package gets the macros alone.
model-paths: ["{{ 'models' if target.profile_name == 'sqlbayes_demo' else 'no_models' }}"]
seed-paths: ["{{ 'seeds' if target.profile_name == 'sqlbayes_demo' else 'no_seeds' }}"]
test-paths: ["{{ 'tests/dbt' if target.profile_name == 'sqlbayes_demo' else 'no_tests' }}"]
macro-paths: ["macros"]
clean-targets: ["target", "logs"]

flags:
  send_anonymous_usage_stats: false
