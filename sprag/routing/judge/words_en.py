"""The English vocabulary of requests. Apostrophes are dropped, and a phrase is written with underscores."""

from sprag.routing.judge.reading import words

# Topics that keep a prompt with the main model wherever they stand, unless they only name a thing (NAMED_THINGS).
TOPICS = {
    "security": words(
        "advisories advisory user_input are_public is_public eval httponly security secure securely insecure unsafe "
        "vulnerable vulnerability vulnerabilities vuln vulns cve cves exploit exploited exploitable injection "
        "injections injectable xss csrf ssrf idor rce owasp traversal attack attacker attackers malicious backdoor "
        "bypass bypassed bypasses spoofed forged escalation privilege privileges audit secrets credentials creds pii "
        "sensitive plaintext plain_text unencrypted encrypted sanitized sanitised unsanitized unsanitised unescaped "
        "unauthenticated unauthorized unprotected pentest threat harden compromised gdpr api_keys private_key "
        "private_keys access_keys without_auth without_authentication without_logging other_users someone_elses "
        "publicly the_internet the_world the_public world-readable untrusted <secret>"
    ),
    "diagnosis": words(
        "n+1 come_from why cause causes caused causing culprit reason reasons diagnose troubleshoot investigate "
        "figure_out work_out track_down look_into dig_into how_come wrong bug bugs buggy flaky flakiness flaking "
        "intermittent randomly intermittently sometimes occasionally mysterious weird strange odd unexpected "
        "unexpectedly regression regressed crash crashes crashing crashed hang hangs hanging freezes freezing stuck "
        "deadlock deadlocks race races leak leaks leaking leaked bottleneck bottlenecks slow slower slowing slowdown "
        "sluggish segfault segfaults doesnt_work not_working stopped_working isnt_working no_longer keeps keep_getting "
        "going_on happened happening incorrect incorrectly corrupted corrupt spike spiking somehow bisect "
        "responsible_for blocking eating coming_from comes_from goes_wrong broke_the breaks breaking timing_out "
        "times_out anomalies suspicious lost disappear disappears disappeared off_by off-by-one making triggered "
        "outage incident"
    ),
    "review": words(
        "review critique assess evaluate analyze analyse feedback opinion thoughts correct correctly correctness "
        "properly proper sane sanity makes_sense make_sense looks_good look_good look_ok look_right look_over smell "
        "smells mistakes flaws weaknesses problems risk risks risky edge_cases edge_case thread-safe safe safely "
        "quality idiomatic enough adequate reasonable ready robust overlooked proofread concerns inconsistencies "
        "dangerous worth anti-patterns"
    ),
    "design": words(
        "is_right are_right the_right "
        "do_we_do to_do_about what_to design redesign architect architecture rearchitect should shouldnt best better "
        "worse recommend recommended recommendation suggest suggestions propose proposal approach approaches strategy "
        "tradeoff tradeoffs trade-offs trade-off pros alternatives alternative ideas improve improved improvement "
        "improvements optimize optimise optimized cleaner nicer simpler simplify readable maintainable scalable "
        "elegant faster efficient decide choose think way_to ways microservices microservice monolith event-driven "
        "brainstorm ideal sensible appropriate would could might restructure rethink prioritize extensible modular "
        "testable good see_fit"
    ),
    "conversation": words(
        "what_about how_about the_rest we_changed we_added we_made "
        "where_are_we where_were_we the_second the_third the_other the_next earlier previously aforementioned "
        "discussed you_said you_mentioned you_suggested you_proposed you_did you_made you_wrote you_found you_just "
        "you_changed you_added you_listed you_showed you_ran you_were you_have youve your we_talked we_agreed we_just "
        "as_before like_before as_above same_thing same_for the_same go_ahead that_one this_one other_one other_ones "
        "first_one second_one third_one last_one latter former so_far our_conversation this_conversation this_session "
        "we_did weve last_time the_others you_created you_touched you_edited you_think"
    ),
    "knowledge": words(
        "on_ubuntu on_linux on_windows on_macos on_debian on_mac in_linux on_centos on_fedora on_alpine on_unix "
        "difference differences usually typically generally in_general conventional convention commonly popular "
        "best_practice how_do_i how_do_you how_can_i how_to how_do_we mean means meaning stand_for vs versus invented "
        "an_example examples_of example_of tutorial essay poem concept syntax_for introduced by_default in_theory "
        "famous standard common typical"
    ),
}
# Harmless in "where is the password reset handler", a security matter in any other request.
GUARDED = words(
    "password passwords token tokens secret auth authentication authorization authenticated permission permissions jwt "
    "oauth oauth2 encryption crypto hashing md5 sha1 bcrypt argon2 cors tls ssl certificate api_key cookies admin"
)
EXPOSURE = words("hardcoded hard-coded exposed expose exposes logged logging log printed committed stored leaks open")
NAMED_THINGS = words(
    "test tests spec specs suite folder directory dir module package class function method component file files doc "
    "docs notes script scripts workflow job handler endpoint route page model table flag button service branch section "
    "label template middleware hook helper config command step stage log logs tag tags target view controller"
)

IRREVERSIBLE = words(
    "deploy redeploy publish release ship push force-push merge squash rebase delete drop truncate wipe purge erase "
    "destroy nuke prune kill terminate revoke rotate reset revert rollback roll_back roll_out submit send email upload "
    "promote overwrite discard teardown tear_down shut_down shutdown uninstall refund charge cancel close approve "
    "remove clear flush amend land get_rid clean_up cleanup archive restore notify post tag"
)
IRREVERSIBLE_ING = words("deploying publishing releasing pushing merging deleting dropping shipping wiping removing")
LIVE = words("prod production staging live customers remote upstream")
DATA = words(
    "database databases db data rows records column columns table tables schema bucket buckets s3 cluster dns servers "
    "accounts users postgres postgresql mysql mongodb dynamodb aws gcp azure kubernetes k8s backups backup history "
    "migration migrations infrastructure branch branches volume volumes"
)
OTHER_WORK = words(
    "write implement create make add fix debug repair resolve solve handle address commit open file draft plan "
    "document apply use try do go put set enable disable configure finish continue proceed keep take let help compare "
    "undo redo patch edit modify tweak adjust save stash stage reply comment answer describe explain teach say pick "
    "mark skip retry triage increase decrease reduce bring turn copy"
)

FILLERS = words(
    "please pls plz kindly just now also then and so first next finally afterwards quickly quick hey hi hello ok okay "
    "alright thanks thank_you thx cool great nice claude lets let_us can_you could_you would_you will_you can_u "
    "i_want_you_to i_need_you_to id_like_you_to i_want_to i_need_to id_like_to dont_forget_to remember_to only but "
    "after_that one_more btw again simply mechanically for_me etc real_quick when_done go_and"
)
REPLIES = words(
    "yes yeah yep yup y no nope nah n sure continue proceed agreed lgtm same option both neither either actually wait "
    "hmm oh oops still undo redo retry resume carry sounds looks that thats those instead"
)
NEGATIONS = words("dont do_not never no without no_need nothing not")
DETERMINERS = words("the a an all every each any our my this these those that its their both some")
PREPOSITIONS = words(
    "during about around behind in on for with without under from of to into at against across inside within via using "
    "by except excluding including since between over per as until like than"
)
JOINERS = words(", and or then but so plus")
ADVERBS = words("again locally now please once first too only here quickly verbosely for_me etc real_quick thanks")
NOT_VERB_AFTER = DETERMINERS | words("we they which who of for named called last latest recent word")
PRONOUNS = words("it them that those these this they")
CONDITIONS = words("if once when after before unless while assuming")
AUXILIARIES = words("is are was were does do did has have am isnt arent any anything")
QUESTIONS = words("what whats which where wheres who when how")

CHECKS = words(
    "test tests suite suites spec specs lint linter linters linting typecheck type-check typechecker checker check "
    "checks coverage e2e pytest jest vitest mocha eslint ruff mypy pyright pylint flake8 tsc rspec rubocop phpunit tox "
    "ctest clippy golangci-lint shellcheck stylelint playwright cypress pre-commit doctests unittest vet <tests>"
)
BUILDS = words("build builds rebuild compile compiles recompile compilation compiler make cmake webpack")
BUILT_THINGS = words(
    "typescript sources protobufs protos ui web api app application project image images binary binaries docs "
    "documentation site frontend backend bundle package packages library crate workspace module everything apk jar "
    "wheel target targets client server cli container containers repo monorepo extension build code solution storybook "
    "assets executable firmware service all <path>"
)
# Only a compiler makes these. "Build the billing service" may as well ask for it to be written.
ARTIFACTS = words(
    "image images binary binaries bundle apk jar wheel target targets crate executable firmware container"
)
PLATFORMS = words(
    "linux mac macos windows arm arm64 simulator emulator docker production prod release static optimized mobile "
    "desktop native mkdocs sphinx hugo jekyll bazel ninja gcc clang msbuild esbuild rollup electron flutter"
)
GENERATED = words(
    "stubs client clients types bindings lockfile mocks snapshots fixtures protobuf protos code docs sdk models schema "
    "report file files parser"
)
REBUILT = words("node_modules dist __pycache__")
DEPENDENCIES = words("dependencies deps packages requirements modules lockfile submodules snapshots gems venv")
PASSING = words(
    "pass passes passing passed green clean succeeds succeed succeeded compiles builds works happy fail fails failed "
    "failing red finish finished done broke broken"
)
OUTCOMES = words(
    "steps result results output failures failure errors error warnings count counts number numbers summary size sizes "
    "status ones failed fail fails failing broke pass passes passed percentage coverage time times long many back "
    "names violations code total line lines paths response slowest anything"
)
# What the repository, its history or the machine can be asked about.
REPO_THINGS = words(
    "dependency methods file files folder folders directory directories repo repository codebase project branch "
    "branches commit commits tag tags diff changes stash stashes callers usages uses references occurrences imports "
    "import todo todos fixme fixmes dependencies deps scripts tests test endpoints routes config configuration logs "
    "log lines migrations definition defined declared implemented imported called used referenced configured env "
    "environment pr prs ci pipeline workflow workflows containers container processes process components component "
    "handler handlers function functions class classes module modules packages constant constants installed blame "
    "remotes tree middleware helper helpers schema model models call calls exports comments makefile lockfile entry "
    "pods disk issues setting settings flags variables interface hook hooks places coverage linter"
)
LOCAL = words("our we my here this repo codebase current currently locally installed am")
STATES = words(
    "dependency using running listening installed up down clean dirty green red passing pass passed passes failing "
    "failed fail finished finish done succeed succeeded exist exists uncommitted unstaged staged untracked unpushed "
    "committed pushed merged ahead behind outdated date sync open free use used imported defined set enabled present "
    "contain contains mention mentions include includes listed ignored tracked changed modified left pending conflicts "
    "healthy alive responding available import depend pinned exported called referenced status empty"
)
STATUS_THINGS = words(
    "pull_request pull_requests postgres redis mysql nginx database db status ci pipeline branch port ports container "
    "containers server process processes version disk tree pr prs pods uncommitted unstaged staged untracked unpushed "
    "job jobs actions daemon git docker memory stash workflow"
)
# Facts about code that a search can establish.
RELATIONS = words(
    "pointing install use uses using used import imports importing imported call calls calling called define defines "
    "defined declare declares declared contain contains containing mention mentions mentioning mentioned reference "
    "references referencing referenced extend extends inherit inherits implement implements implemented export exports "
    "exported depend depends match matches matching named touch touches touched cover covers include includes require "
    "requires read reads write writes wrote written set sets handle handles handled parse parses parsed send sends "
    "sent create creates created load loads loaded register registers registered configure configures configured "
    "render renders rendered store stores stored live lives located initialize initializes initialized instantiate "
    "instantiated throw throws thrown raise raises raised return returns run runs listen listens start starts starting "
    "end ends ending validate validates validated calculate calculates calculated compute computes computed add added "
    "modify modified change changed edited deleted removed renamed appear appears occur say says take takes accept "
    "accepts point points marked tagged skipped emit emits connect fetch fetches delete deletes pin pins expose "
    "exposes assigned authored emitted mounted specify specifies hold holds"
)
PLAIN_WORDS = words(
    "codegen level prettier black minor patch major headless maven gradle cargo cmake xcode android ios wasm debug "
    "nightly daily weekly past clean logic timeout limit me us i there be been being not no yet still already it them "
    "they you if whether many much far big large long old last latest newest oldest recent recently most largest "
    "biggest longest smallest top first next ten five three two one twenty few more less bigger larger longer older "
    "newer today yesterday week weeks month day days hour hours ago right main master origin head local remote default "
    "public directly anywhere everywhere everything something anyone up out just contents content value values name "
    "list port ports version versions key keys section part author message messages date space usage word string text "
    "term place sorted grouped along top-level nested else dev new other rest whole entire full brief briefly short "
    "sentence sentences bullet bullets points paragraph kb mb gb source app build builds compile compiles tell exit "
    "url urls fields columns options arguments parameters signature type types method methods variable env var vars "
    "endpoint route script dependency library libraries table tables unit integration mode verbose parallel before "
    "after working ok instances dir subfolders structure layout extension docs license entries sure itself queries "
    "query commands targets steps stages jobs services"
)
# These make a search a matter of judgement.
JUDGING = words(
    "priority importance severity urgency relevance difficulty "
    "need needed needs want belong belongs matter matters fit fits suit suits suitable "
    "fixes solutions solution remedies workaround workarounds explanation explanations known too bad poor ugly messy "
    "complex complicated confusing unclear dead redundant duplicate duplicated duplicates inefficient expensive heavy "
    "weak fragile brittle hacky obsolete unnecessary unneeded missing important interesting relevant critical "
    "potential possible likely suspect faulty invalid inconsistent misleading problematic offending unhandled untested "
    "unreachable unusual notable worst stale wasteful excessive performance real actual hidden silent silently violate "
    "violates violating infinite circular blocking racy overly"
)
# To find "the error" is to diagnose; "the error handler" is a name.
FAULTS = words("error errors issue failure failures exception fault typo typos root source origin timeout conflict")
# After "the" and with nothing to say which, these are whatever the conversation was about.
UNNAMED = words("file function class method script module component folder directory changes change list line")
VAGUE = words(
    "smaller something somehow more less modern meaningful descriptive clearer logical logically whatever needed "
    "necessary nice suitable pattern patterns abstraction layer layers plugin lazy concurrent parallel streaming "
    "algorithm caching real friendlier handle support"
)
LOOKUP_VERBS = words(
    "paste find locate search grep look_for look_up list count show display print cat get give tell report output view "
    "see fetch pull_up enumerate tail dump let_me"
)
READ_VERBS = words("read summarize summarise sum_up tldr explain describe open skim outline look_at")
CHECK_VERBS = words("check verify confirm ensure make_sure double-check")
FORMAT_VERBS = words(
    "translate pretty-print prettyprint prettify pretty_print format reformat minify sort alphabetize tabulate convert "
    "turn put make extract indent render rewrite change transform"
)
FORMATS = words(
    "json yaml yml csv tsv toml xml markdown table list bullets bullet uppercase lowercase alphabetically alphabetical "
    "html snake_case checklist"
)
LANGUAGES = words("english korean japanese chinese spanish french german portuguese italian russian vietnamese dutch")
PORT_VERBS = words("port migrate convert translate rewrite transpile")
REFACTOR_VERBS = words(
    "rename replace swap substitute move extract split inline switch change update refactor dedupe deduplicate "
    "consolidate wrap annotate sort reorder hoist factor pull break prefix standardize normalize unify relocate turn "
    "combine strip"
)
STEP_VERBS = words("install reinstall regenerate regen generate bump upgrade downgrade pin format reformat refresh")
ERRAND_VERBS = words("start restart launch boot spin_up bring_up stop pull checkout check_out clone curl hit wait ping")
CODE_THINGS = words(
    "import imports call calls callers usages references function functions method methods class classes component "
    "components helper helpers constants module modules file files tests test variable variables callbacks callback "
    "statements script scripts package syntax types annotations hints strings name names paths assertions exports "
    "utils config handlers hooks docstrings interfaces enum field prop props declarations promises sites styles"
)
TECHNOLOGIES = words(
    "typescript ts javascript js esm commonjs cjs python kotlin java go rust swift pytest unittest vitest jest mocha "
    "hooks pathlib f-strings async tailwind scss css vite webpack pnpm yarn npm poetry uv httpx fetch axios dayjs "
    "date-fns junit pydantic dataclasses vue react yaml toml bash"
)
SWEEPS = words("all every everywhere across throughout each everything repo-wide project-wide")
# What may be added, removed or fixed without judgement.
CHORES = words(
    "unused imports import hints annotations docstrings jsdoc whitespace semicolons commas header headers lint "
    "formatting indentation names references paths callers sites statements prints typos eslint ruff"
)
VERBS = (
    IRREVERSIBLE
    | OTHER_WORK
    | LOOKUP_VERBS
    | READ_VERBS
    | CHECK_VERBS
    | FORMAT_VERBS
    | PORT_VERBS
    | REFACTOR_VERBS
    | STEP_VERBS
    | ERRAND_VERBS
    | words("run rerun re-run execute kick_off build rebuild compile recompile test lint typecheck type-check leave")
)
PHRASES = frozenset(
    phrase
    for group in (*TOPICS.values(), GUARDED, STATUS_THINGS, VERBS, FILLERS, NEGATIONS)
    for phrase in group
    if "_" in phrase
)
PHRASE_STARTS = frozenset(phrase.partition("_")[0] for phrase in PHRASES)
