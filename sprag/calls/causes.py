"""Trouble that comes from how or where a command was run, in the words that many tools use for it.

A cause's name, and its phrases where they tell failures apart, are part of the signatures in users' rule files.
"""

# What tells two failures of one cause apart.
NOTHING = "nothing"  # branch and file names in the line are incidental
PHRASE = "phrase"
LINE = "line"
PORT = "port"
PROGRAM = "program"
MODULE = "module"


class Cause:
    """`local` trouble belongs to one project: the same words elsewhere are another cause."""

    __slots__ = ("advice", "example", "local", "name", "phrases", "told_by")

    def __init__(self, name: str, told_by: str, phrases: str, advice: str, example: str, local: bool = False) -> None:
        self.name, self.told_by, self.local = name, told_by, local
        self.phrases = phrases.split("|")  # plain text in lower case
        self.advice = advice  # empty where the cause alone does not tell the remedy
        self.example = example  # a line that the tests expect to have this cause


# The first that any line holds wins, so the specific stand before the general.
CAUSES = (
    Cause(
        "no-upstream",
        NOTHING,
        "has no upstream branch",
        "use `git push -u origin HEAD` for a branch's first push",
        "fatal: The current branch cart has no upstream branch.",
    ),
    Cause(
        "daemon-down",
        NOTHING,
        "cannot connect to the docker daemon|is the docker daemon running|docker daemon is not running"
        "|failed to connect to the docker api|pipe/docker|pipe%2fdocker|cannot connect to podman"
        "|could not find a valid docker environment",
        "check that the container daemon is up first, and ask the user to start it if it is not",
        "Cannot connect to the Docker daemon",
    ),
    Cause(
        "daemon-access",
        NOTHING,
        "permission denied while trying to connect to the docker",
        "ask the user for access to the container daemon",
        "permission denied while trying to connect to the Docker daemon socket",
    ),
    Cause(
        "managed-python",
        NOTHING,
        "externally-managed-environment|environment is externally managed",
        "install into a virtual environment",
        "error: externally-managed-environment",
    ),
    Cause(
        "empty-glob",
        NOTHING,
        "no matches found:",
        "",
        "(eval):1: no matches found: app/[id]",
    ),
    Cause(
        "equals-word",
        NOTHING,
        "= not found",
        "",
        "(eval):1: == not found",
    ),
    Cause(
        "bsd-sed",
        NOTHING,
        "invalid command code|extra characters at the end of|command a expects|command c expects|command i expects"
        "|undefined label|-i may not be used with stdin",
        "",
        'sed: 1: "a.py": invalid command code .',
    ),
    Cause(
        "behind-remote",
        NOTHING,
        "(fetch first)|(non-fast-forward)|updates were rejected because",
        "bring the branch up to date before pushing",
        "! [rejected] main -> main (fetch first)",
    ),
    Cause(
        "repository-state",
        PHRASE,
        "you have unstaged changes|index contains uncommitted changes|would be overwritten by|divergent branches"
        "|no tracking information|please tell me who you are|dubious ownership|ignored by one of your .gitignore"
        "|protected branch|repository rule violations|index.lock|is already checked out at|already used by worktree"
        "|upstream branch of your current branch does not match|must first push the current branch"
        "|refusing to merge unrelated|working directory not clean",
        "",
        "error: cannot rebase: You have unstaged changes.",
    ),
    Cause(
        "signing",
        NOTHING,
        "failed to sign the data|couldn't sign message",
        "",
        "error: gpg failed to sign the data",
    ),
    Cause(
        "default-branch",
        NOTHING,
        "revision 'main'|revision 'main..|revision 'master'|revision 'master..|ambiguous argument 'main'"
        "|ambiguous argument 'main..|ambiguous argument 'master'|ambiguous argument 'master..|argument 'origin/main'"
        "|argument 'origin/main..|argument 'origin/master'|argument 'origin/master..|pathspec 'main'|pathspec 'main.."
        "|pathspec 'master'|pathspec 'master..",
        "look up the name of the default branch first",
        "fatal: ambiguous argument 'master': unknown revision",
        local=True,
    ),
    Cause(
        "commit-message",
        NOTHING,
        "commit-msg script failed|commit-msg hook|may not be empty [|commit message must|invalid commit message",
        "",
        "husky - commit-msg script failed (code 1)",
    ),
    Cause(
        "port-taken",
        PORT,
        "eaddrinuse|address already in use|port is already allocated|is already in use|was already in use"
        "|only one usage of each socket address",
        "check that the port is free first, or use another",
        "Error: listen EADDRINUSE :::3000",
    ),
    Cause(
        "line-endings",
        NOTHING,
        "^m: bad interpreter|\\r': command not found|\\r': no such file|\\r’: no such file",
        "convert the script's line endings to LF first",
        "./run.sh: /bin/sh^M: bad interpreter",
    ),
    Cause(
        "encoding",
        PHRASE,
        "codec can't decode|codec can't encode|unmappable character",
        "",
        "UnicodeDecodeError: 'cp949' codec can't decode byte 0xe2",
    ),
    Cause(
        "not-a-package",
        NOTHING,
        "attempted relative import with no known parent",
        "run it as a module, with python -m",
        "ImportError: attempted relative import with no known parent package",
        local=True,
    ),
    Cause(
        "no-program",
        PROGRAM,
        "command not found|is not recognized as|executable file not found|no version is set for command"
        "|was not found; run",
        "",
        "bash: rg: command not found",
    ),
    Cause(
        "no-task",
        LINE,
        "missing script|no rule to make target|don't know how to build task|not found in root project"
        "|does not contain recipe|no such task|script not found|unknown lifecycle phase|no targets specified",
        "look up the project's own task names first",
        'npm error Missing script: "lint"',
        local=True,
    ),
    Cause(
        "wrong-folder",
        PHRASE,
        "cannot find main module|go.mod file not found|does not contain main module|could not find `cargo.toml`"
        "|could not locate gemfile|there is no pom|not a git repository|no configuration file|no rakefile found"
        "|could not read package.json|does not contain a gradle build|could not find a pyproject.toml"
        "|no `pyproject.toml` found|specify a project or solution file|specify which project or solution",
        "",
        "fatal: not a git repository",
        local=True,
    ),
    Cause(
        "not-prepared",
        PHRASE,
        "missing go.sum entry|updates to go.mod needed|inconsistent vendoring|migrations are pending"
        "|initialization required|inconsistent dependency lock file|module not installed|required plugins are not"
        "|missing required provider|error acquiring the state lock|did not initialize yet|already activated|eresolve"
        "|outdated_lockfile|lock file needs to be updated|in locally installed gems|are in sync"
        "|executable doesn't exist at|changed significantly since|running scripts is disabled",
        "",
        "missing go.sum entry for module",
    ),
    Cause(
        "no-terminal",
        PHRASE,
        "not a tty|a terminal is required|terminal prompts disabled|non-interactive|not a terminal"
        "|cannot open display|missing x server|inappropriate ioctl|not running interactively",
        "",
        "the input device is not a TTY",
    ),
    Cause(
        "no-module",
        MODULE,
        "no module named|cannot find module|cannot find package|cannot load such file|could not find gem"
        "|no required module provides package|classnotfoundexception|noclassdeffounderror|can't locate "
        "|there is no package called|could not find or load main class|err_unknown_file_extension",
        "",
        "ModuleNotFoundError: No module named 'yaml'",
    ),
    Cause(
        "toolchain",
        LINE,
        "undefined reference to|cannot find -l|library not found|error while loading shared|library not loaded"
        "|.h: no such file|.h' file not found|pkg-config search path|invalid target release|invalid source release"
        "|release version|unsupported class file|unsupportedclassversion|java_home|unable to locate a java runtime"
        "|requires go >=|requires rustc|your ruby version is|requires a different python|is incompatible with this"
        "|unsupported engine|requires the features|requires cgo|exec format error|no matching manifest"
        "|bad interpreter|digital envelope routines|heap out of memory|outofmemoryerror|on the stable release channel"
        "|cannot use import statement|is not defined in es module",
        "",
        "ld: cannot find -lssl",
    ),
    Cause(
        "bad-usage",
        LINE,
        "unknown option|unrecognized option|unrecognised option|invalid option|illegal option|unknown flag"
        "|unknown shorthand flag|unrecognized argument|unexpected argument|unknown argument|no such option"
        "|flag provided but not defined|unknown command|no such command|no such subcommand|is not a git command"
        "|is not a docker command|unknown json field|invalid choice|arguments are required|bad substitution"
        "|unknown primary|read-only variable|is not a valid statement separator|parameter cannot be found",
        "",
        "error: unknown option '--fast'",
    ),
    Cause(
        "no-credentials",
        LINE,
        "e401|eneedauth|e403|unauthorized|unauthenticated|authentication failed|authentication required|auth login"
        "|not logged in|must be logged in|bad credentials|unable to locate credentials|no valid credential"
        "|token has expired|token is expired|expiredtoken|(publickey|could not read username|no basic auth"
        "|access denied|accessdenied|forbidden|not authorized|host key verification",
        "check that the credentials are in place first, and ask the user if they are not",
        "HTTP 401: Bad credentials",
    ),
    Cause(
        "certificate",
        LINE,
        "certificate verify failed|self-signed certificate|self signed certificate|unknown authority"
        "|local issuer certificate|pkix path|ssl is required",
        "ask the user how this connection is to be secured",
        "x509: certificate signed by unknown authority",
    ),
    Cause(
        "service-down",
        PORT,
        "econnrefused|connection refused|was refused|actively refused|could not connect to|couldn't connect to"
        "|can't connect to|failed to connect to|is the server running",
        "check that the service is up first",
        "Error: connect ECONNREFUSED 127.0.0.1:5432",
    ),
    Cause(
        "no-setting",
        LINE,
        "environment variable|env var|must be set|is not set|unbound variable|no value for required variable"
        "|must specify a region|improperlyconfigured",
        "",
        "DATABASE_URL must be set",
    ),
    Cause(
        "no-access",
        LINE,
        "permission denied|eacces|eperm|operation not permitted|read-only file system|access is denied"
        "|don't have write permissions|must be run as root|are you root",
        "",
        "mkdir: /opt/shop: Permission denied",
    ),
    Cause("directory", LINE, "is a directory", "", "cat: src: Is a directory", local=True),
)
OF_THE_SHELL = ("empty-glob", "equals-word")  # no one command's fault
# Causes whose signature keeps names, which may turn out to be incidental.
NAMING = ("", *(cause.name for cause in CAUSES if cause.told_by in (LINE, MODULE) and cause.name != "directory"))
ADVICE = {
    **{cause.name: cause.advice for cause in CAUSES},
    "blocked-sleep": "run the command in the background, or wait with an until-loop, instead of sleeping first",
    "site-refuses": "use the site's API or ask the user for the content; never pose as a browser",
}
