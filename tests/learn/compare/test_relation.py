import pytest

from silly_memory.learn.compare.relation import (
    CONFLICTS,
    LONGEST,
    MOST_CLAUSES,
    REPEATS,
    REPLACES,
    UNRELATED,
    relate,
    search_words,
)


def cases(table):
    return pytest.mark.parametrize(("old", "new"), [line.strip().split(" | ") for line in table.strip().splitlines()])


@cases("""
    we use npm | we switched to pnpm
    we use npm | we use pnpm
    we use Sentry for errors | we use Glitchtip for errors now
    we deploy with capistrano | deploys are done with kamal now
    the job queue runs on Redis | we moved the job queue to SQS
    we're on Node 18 | we upgraded to Node 22
    we use Postgres 14 | we switched to MySQL
    we use tabs | switch to 2 spaces
    the reports are in German | the reports are in English now
    I'm based in Toronto | I've moved to Vancouver
    use snake_case for file names | use kebab-case for file names from now on
""")
def test_another_tool_for_the_same_job_replaces(old, new):
    assert relate(old, new) == REPLACES


@cases("""
    the API timeout is 10s | the API timeout is 25s
    the request timeout is 30 seconds | bump the timeout to a minute
    the Q3 budget is $40k | finance cut the Q3 budget to 30k
    the api runs on port 8080 | the api is on 8081 now
    standup is at 9:30 | standup moved to 10
    the demo is on the 8th | the demo moved to Tuesday
    the launch is March 3 | the launch slipped to April
    planning is on Monday at 10am | we moved planning to Tuesday
    the book club is on Tuesday | the book club is on Thursday
    the launch is on 2027-03-03 | the launch is on 2027-04-14
    the client wants weekly reports | the client now wants monthly reports
    the staging url is a.example.com | the staging url is b.example.com
    alerts go to #ops | alerts now go to #ops-alerts
    run tests with `make test` | tests now run with `just test`
    the product is called Nimbus | we renamed the product to Stratus
""")
def test_another_value_for_the_same_question_replaces(old, new):
    assert relate(old, new) == REPLACES


@cases("""
    priya owns billing | marcus owns billing
    Priya Nair owns billing | Marcus Ito owns billing now
    Oyelaran leads the data team | Brigitte has taken over the data team
    Sam reports to Dana | Sam now reports to Lee
    Grace approves purchase orders | purchase orders are now approved by Victor
    Kofi is the release manager | Elena replaced Kofi as release manager
    my manager is Rob | my new manager is Alicia
    the deadline is Friday | the new deadline is Monday at noon
    Ana is on the payments team | Ana moved to the search team
""")
def test_a_new_holder_replaces(old, new):
    assert relate(old, new) == REPLACES


@cases("""
    we deploy on Fridays | we no longer deploy on Fridays
    use semicolons | don't use semicolons
    always add docstrings | please stop adding docstrings
    never deploy on Fridays | Friday deploys are fine now
    we use Redis for caching | we don't use Redis anymore
    the design sync is on Wednesdays | the design sync is cancelled
    Tom owns billing | Tom left
    we use moment for dates | use date-fns instead of moment
    the ORM is Sequelize | Sequelize was replaced by Prisma
    we use heroku | we left heroku for render
    we use CircleCI | we ditched CircleCI for Buildkite
    the database is MySQL | no, it's mariadb, not mysql
    I prefer tabs over spaces | I prefer spaces over tabs
""")
def test_a_denial_or_a_rejection_replaces(old, new):
    assert relate(old, new) == REPLACES


@cases("""
    we use webpack | we switched to vite because the builds were slow
    we use webpack | we switched to vite after the last outage
    we use webpack | we switched to vite so the builds are faster
    we use Redis for locks | we moved locks to Postgres because Redis for locks was a mistake
    we use webpack | good news - we switched to vite
    we use webpack | we switched to vite and the docs are in Notion
    the event bus is kafka | update: the event bus will be rabbitmq
    For scripts, we use bash | For scripts, we use python now
""")
def test_a_change_is_found_among_other_clauses(old, new):
    assert relate(old, new) == REPLACES


@cases("""
    We use pnpm. | we  use PNPM
    we use pnpm | pnpm is our package manager
    we use pnpm | always use pnpm, not npm
    we switched to pnpm | we use pnpm now
    never push directly to main | don’t push straight to main
    never merge without a review | always get a review before merging
    every pull request requires review | PRs need a review
    the roadmap is due on the 15th | I have to get the roadmap finished by the 15th
    Sam reports to Dana | Dana is Sam's manager
    Carlos leads the infra team | Carlos runs the infra team
    use the logger instead of print | don't use print, use the logger
    never swallow exceptions | don't silently swallow errors
    we use pnpm because it is fast | we use pnpm
    my 1:1 with Dana is on Tuesdays | Dana and I have our one-on-one every Tuesday
    周五不要部署 | 周五不要部署
""")
def test_the_same_in_other_words_repeats(old, new):
    assert relate(old, new) == REPEATS


@cases("""
    the timeout is 60 seconds | the timeout is one minute
    the trial lasts 14 days | the trial is two weeks long
    the budget is $50k | the budget is 50,000 dollars
    the upload limit is 1GB | the upload limit is 1024 MB
    the review is at 2pm | the review is at 14:00
    standup is at 10 | standup is at 10 a.m.
    the launch is on March 3 | the launch is on the 3rd of March
    retros are biweekly | retros are every other week
    backups run nightly | backups run every night
""")
def test_one_quantity_spelt_two_ways_repeats(old, new):
    assert relate(old, new) == REPEATS


@cases("""
    we use redis for sessions | we use redis for leaderboards
    we use ruff for linting | we use ruff for formatting
    we use black for formatting | we use ruff for linting
    use black for Python | we now use black for JavaScript
    staging listens on port 8443 | production now listens on port 443
    the app runs on port 3000 | the service runs on port 4000
    the min pool size is 2 | the max pool size is 20
    the sprint starts on Monday | the sprint ends on Friday
    the Monday sync is at 10 | the Thursday sync is at 10
    the Monday sync is at 10 | the Thursday sync moved to 11
    On Mondays, standup is at 10 | On Fridays, standup is at 10
    Postgres runs on port 5432 | MySQL now runs on port 3306
    Postgres backups run nightly | MySQL backups now run nightly
    the docs for Python 3.9 are in Notion | the docs for Python 3.12 are in Notion now
    error 401 means the token expired | error 403 means the token expired
    the plan with 2 seats is popular | the plan with 5 seats is popular now
    we have a Monday sync | we now have a Thursday sync
    my budget is 5k | our budget is 50k
    port 80 is open | port 443 is open now
    Priya owns billing | Marcus owns search now
    Sam reports to Dana | Lee now reports to Dana
    Sam reports to Dana | I report to Lee now
    Ana's desk is in Berlin | Bo's desk is in Berlin now
    we use python 3.1 for the tool | we use python 3.10 for the site
""")
def test_another_subject_stands_beside_the_first(old, new):
    assert relate(old, new) == UNRELATED


@cases("""
    the API is written in Go | we moved the API to AWS
    the API is slow | the API is now public
    the api uses oauth | the api now uses gzip
    logs go to loki | logs are now in json
    standup is at 9:30 | standup is 15 minutes
    we release on Tuesdays | the release has slipped to August
    staging is at stg.example.com | staging moved to infra/staging
    alerts go to #ops | alerts now go to ops.log
    alerts go to #ops | alerts now go to @dana
    tests run with `make test` | tests now run with py3
    logs are stored in S3 | logs are moved to GCS after 30 days
    we use Postgres | we upgraded to MySQL 8
""")
def test_another_question_stands_beside_the_first(old, new):
    assert relate(old, new) == UNRELATED


@cases("""
    never deploy to Heroku | never deploy to Render from now on
    we support Python 3.11 | we now support Python 3.13
    Dana is out on Monday | Dana is out on Friday
    we use Postgres | we also use MySQL now
    we have a meeting on Monday | we have a meeting on Thursday
    the outage was on March 3 | the outage was on April 9
    Kofi works on the api | Elena works on the api
    Ana is a manager | Bo is a manager
    send the report to Greg | send the report to Fatima
    no deploys on Fridays | from now on no deploys on Sundays
""")
def test_a_second_value_stands_where_both_can_hold(old, new):
    assert relate(old, new) == UNRELATED


@cases("""
    we use npm | we might switch to pnpm
    we use npm | have we switched to pnpm?
    we use npm | if we switched to pnpm, installs would be faster
    we use npm | use pnpm just this once
    we use Postgres | we used to use MySQL
    we use Postgres | we have not switched to Postgres
    we use TypeScript | never do that in TypeScript
    the timeout is 10s | the timeout originally was 5s, actually
    we use pnpm | maybe we use pnpm
""")
def test_what_is_not_asserted_changes_nothing(old, new):
    assert relate(old, new) == UNRELATED


@cases("""
    run the tests before merging | write the tests before merging
    take a backup before a migration | take a backup after a migration
    the gateway calls the ledger | the ledger calls the gateway
    copy data from staging to dev | copy data from dev to staging
    interns can read production data | interns can write production data
    Priya owns billing | Priya owns billing alerts
    the importer is slow | the importer is slow on Windows
    we deploy on Thursdays | we deploy the website on Thursdays
    we cache thumbnails | in staging we cache thumbnails
    the crawler fetches pages | the crawler fetches and parses and indexes pages
    ship it with tests | ship it without tests
    use the logger | use the logger, not print
    we use pnpm | we use pnpm because npm corrupts the lock file
    we use pnpm | we use pnpm and the docs are in Notion
    Alex Novak works on billing | Alex Okafor works on billing
    the site is slow | the service is slow
    always add tests | always run tests
    wir nutzen Redis | wir nutzen Redis nicht
    周五不要部署 | 周六不要部署
""")
def test_a_near_copy_that_says_something_else_is_no_repeat(old, new):
    assert relate(old, new) == UNRELATED


@cases("""
    the legacy app uses yarn | we switched to pnpm
    we use npm | the docs site switched to pnpm
    PRs need two approvals | hotfix PRs now need one approval
    audit logs are kept for 7 years | we now keep logs for 90 days
    standup notes are due at 11 | standup moved to 10
    the api version is 2 | the api is on 8081 now
    the API uses Flask; the workers use Celery | we moved the API to FastAPI
    we have an office in London | we have an office in Dublin now
    we advertise in German | we now advertise in French
    the dashboard is in vue | the new dashboard is in react
    this year's budget is 50k | next year's budget is now 70k
    standup is at 9 on Mondays | standup is at 10 on Fridays
    we deliver to norway | we now deliver to chile
    tests run on linux | tests run on macos
    the api prefix is /v1 | the api prefix is /v2
    the launch is on March 3 | the launch deadline is on March 1
    the frontend keeps unsent drafts and avatars in Redis | we dropped Redis
""")
def test_a_doubtful_change_is_flagged_and_retires_nothing(old, new):
    assert relate(old, new) == CONFLICTS


def test_similarity_flags_a_change_that_the_words_cannot_place():
    old, new = "commit messages use the imperative", "we now write commit messages in past tense"
    assert [relate(old, new, cosine) for cosine in (None, 0.5, 0.8)] == [UNRELATED, UNRELATED, CONFLICTS]


def test_similarity_alone_decides_nothing():
    assert relate("run the linter before pushing", "run the formatter before pushing", 0.99) == UNRELATED


def test_a_long_text_is_only_ever_repeated_word_for_word():
    long = "we use npm. " * (LONGEST // 10)
    assert relate(long, "we switched to pnpm") == UNRELATED
    assert relate(long, long.upper()) == REPEATS


def test_a_list_of_many_claims_is_left_alone():
    assert relate("we use npm; " * (MOST_CLAUSES + 1), "we switched to pnpm") == UNRELATED


def test_search_words_name_what_a_statement_could_replace():
    words = search_words("we switched to pnpm and GitHub Actions")
    assert {"npm", "yarn", "jenkins", "gitlab ci"} <= set(words)
    assert "pnpm" not in words


def test_ordinary_words_bring_no_search_words():
    assert search_words("make the rest of the team go home") == []
