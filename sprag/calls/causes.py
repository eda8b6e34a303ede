"""Kinds of trouble that come from how or where a command was run, in the words that many tools use for them.

Phrases are in lower case and matched as plain text: compiling patterns would cost a failed call more than all else.
"""

from __future__ import annotations

# What tells two failures of one kind apart.
NOTHING = "nothing"  # branch and file names in the line are incidental
PHRASE = "phrase"  # the program and the phrase
LINE = "line"
PORT = "port"
PROGRAM = "program"
MODULE = "module"


class Cause:
    """`local` trouble belongs to one project: the same words elsewhere are another cause."""

    __slots__ = ("advice", "local", "name", "phrases", "told_by")

    def __init__(self, name: str, told_by: str, phrases: str, advice: str, local: bool = False) -> None:
        self.name, self.told_by, self.advice, self.local = name, told_by, advice, local
        self.phrases = phrases.split("|")


# The first that any line holds wins, so the specific stand before the general.
CAUSES = (
    Cause("no-upstream", NOTHING, "has no upstream branch", "set the upstream on a branch's first push"),
    Cause(
        "daemon-down",
        NOTHING,
        "cannot connect to the docker daemon|is the docker daemon running|docker daemon is not running"
        "|failed to connect to the docker api|pipe/docker|pipe%2fdocker|cannot connect to podman"
        "|could not find a valid docker environment",
        "check that the container daemon is up first, and ask the user to start it if it is not",
    ),
    Cause(
        "daemon-access",
        NOTHING,
        "permission denied while trying to connect to the docker",
        "ask the user for access to the container daemon",
    ),
    Cause(
        "managed-python",
        NOTHING,
        "externally-managed-environment|environment is externally managed",
        "install into a virtual environment",
    ),
    Cause("empty-glob", NOTHING, "no matches found:", "quote globs and brackets, which zsh would expand"),
    Cause("equals-word", NOTHING, "= not found", "quote a word that starts with =, which zsh would expand"),
    Cause(
        "bsd-sed",
        NOTHING,
        "invalid command code|extra characters at the end of|command a expects|command c expects|command i expects"
        "|undefined label|-i may not be used with stdin",
        "give this system's sed an empty suffix: sed -i ''",
    ),
    Cause(
        "behind-remote",
        NOTHING,
        "(fetch first)|(non-fast-forward)|updates were rejected because",
        "bring the branch up to date before pushing",
    ),
    Cause(
        "repository-state",
        PHRASE,
        "you have unstaged changes|index contains uncommitted changes|would be overwritten by|divergent branches"
        "|no tracking information|please tell me who you are|dubious ownership|ignored by one of your .gitignore"
        "|protected branch|repository rule violations|index.lock|is already checked out at|already used by worktree"
        "|upstream branch of your current branch does not match"
        "|must first push the current branch|refusing to merge unrelated|working directory not clean",
        "check the repository's state first",
    ),
    Cause(
        "signing",
        NOTHING,
        "failed to sign the data|couldn't sign message",
        "ask the user to unlock the signing key; do not turn signing off",
    ),
    Cause(
        "default-branch",
        NOTHING,
        "|".join(
            f"{wording}{name}"
            for wording in ("revision '", "ambiguous argument '", "argument 'origin/", "pathspec '")
            for name in ("main'", "main..", "master'", "master..")
        ),
        "look up the name of the default branch first",
        local=True,
    ),
    Cause(
        "commit-message",
        NOTHING,
        "commit-msg script failed|commit-msg hook|may not be empty [|commit message must|invalid commit message",
        "follow the project's format for commit messages",
    ),
    Cause(
        "port-taken",
        PORT,
        "eaddrinuse|address already in use|port is already allocated|is already in use|was already in use"
        "|only one usage of each socket address",
        "check that the port is free first, or use another",
    ),
    Cause(
        "line-endings",
        NOTHING,
        "^m: bad interpreter|\\r': command not found|\\r': no such file|\\r’: no such file",
        "convert the script's line endings to LF first",
    ),
    Cause("encoding", PHRASE, "codec can't decode|codec can't encode|unmappable character", "name the text's encoding"),
    Cause(
        "not-a-package",
        NOTHING,
        "attempted relative import with no known parent",
        "run it as a module, with python -m",
        local=True,
    ),
    Cause(
        "no-program",
        PROGRAM,
        "command not found|is not recognized as|executable file not found|no version is set for command"
        "|was not found; run",
        "use a program that is installed",
    ),
    Cause(
        "no-task",
        LINE,
        "missing script|no rule to make target|don't know how to build task|not found in root project"
        "|does not contain recipe|no such task|script not found|unknown lifecycle phase|no targets specified",
        "look up the project's own task names first",
        local=True,
    ),
    Cause(
        "wrong-folder",
        PHRASE,
        "cannot find main module|go.mod file not found|does not contain main module|could not find `cargo.toml`"
        "|could not locate gemfile|there is no pom|not a git repository|no configuration file|no rakefile found"
        "|could not read package.json|does not contain a gradle build|could not find a pyproject.toml"
        "|no `pyproject.toml` found|specify a project or solution file|specify which project or solution",
        "change to the folder that holds the project's build file first",
        local=True,
    ),
    Cause(
        "not-prepared",
        PHRASE,
        "missing go.sum entry|updates to go.mod needed|inconsistent vendoring|migrations are pending"
        "|initialization required|inconsistent dependency lock file|module not installed|required plugins are not"
        "|missing required provider|error acquiring the state lock|did not initialize yet|already activated"
        "|eresolve|outdated_lockfile|lock file needs to be updated|in locally installed gems|are in sync"
        "|executable doesn't exist at|changed significantly since|running scripts is disabled",
        "do the set-up step that the tool names first",
    ),
    Cause(
        "no-terminal",
        PHRASE,
        "not a tty|a terminal is required|terminal prompts disabled|non-interactive|not a terminal|cannot open display"
        "|missing x server|inappropriate ioctl|not running interactively",
        "use the form that needs no terminal",
    ),
    Cause(
        "no-module",
        MODULE,
        "no module named|cannot find module|cannot find package|cannot load such file|could not find gem"
        "|no required module provides package|classnotfoundexception|noclassdeffounderror|can't locate "
        "|there is no package called|could not find or load main class|err_unknown_file_extension",
        "run it in the environment that has the module",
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
        "use the toolchain and flags that the project needs",
    ),
    Cause(
        "bad-usage",
        LINE,
        "unknown option|unrecognized option|unrecognised option|invalid option|illegal option|unknown flag"
        "|unknown shorthand flag|unrecognized argument|unexpected argument|unknown argument|no such option"
        "|flag provided but not defined|unknown command|no such command|no such subcommand|is not a git command"
        "|is not a docker command|unknown json field|invalid choice|arguments are required|bad substitution"
        "|unknown primary|read-only variable|is not a valid statement separator|parameter cannot be found",
        "check the installed version's --help first",
    ),
    Cause(
        "no-credentials",
        LINE,
        "e401|eneedauth|e403|unauthorized|unauthenticated|authentication failed|authentication required|auth login"
        "|not logged in|must be logged in|bad credentials|unable to locate credentials|no valid credential"
        "|token has expired|token is expired|expiredtoken|(publickey|could not read username|no basic auth"
        "|access denied|accessdenied|forbidden|not authorized|host key verification",
        "check that the credentials are in place first, and ask the user if they are not",
    ),
    Cause(
        "certificate",
        LINE,
        "certificate verify failed|self-signed certificate|self signed certificate|unknown authority"
        "|local issuer certificate|pkix path|ssl is required",
        "ask the user how this connection is to be secured",
    ),
    Cause(
        "service-down",
        PORT,
        "econnrefused|connection refused|was refused|actively refused|could not connect to|couldn't connect to"
        "|can't connect to|failed to connect to|is the server running",
        "check that the service is up first",
    ),
    Cause(
        "no-setting",
        LINE,
        "environment variable|env var|must be set|is not set|unbound variable|no value for required variable"
        "|must specify a region|improperlyconfigured",
        "load the settings that it needs first",
    ),
    Cause(
        "no-access",
        LINE,
        "permission denied|eacces|eperm|operation not permitted|read-only file system|access is denied"
        "|don't have write permissions|must be run as root|are you root",
        "use a way that needs no more rights, or ask the user",
    ),
    Cause("directory", LINE, "is a directory", "list it instead of reading it", local=True),
)
OF_THE_SHELL = ("empty-glob", "equals-word")  # no one command's fault
# Causes whose signature keeps names, which may turn out to be incidental.
NAMING = ("", *(cause.name for cause in CAUSES if cause.told_by in (LINE, MODULE) and cause.name != "directory"))
ADVICE = {
    **{cause.name: cause.advice for cause in CAUSES},
    "blocked-sleep": "run the command in the background, or wait with an until-loop, instead of sleeping first",
    "no-helper": "use only the agents and skills that this session lists",
    "site-refuses": "use the site's API or ask the user for the content; never pose as a browser",
}

# Trouble that passes by itself.
TRANSIENT = (
    "timed out|timeout exceeded|etimedout|econnreset|connection reset|temporary failure|eai_again|socket hang up"
    "|bad gateway|service unavailable|gateway time|internal server error|too many requests|rate limit|overloaded"
    "|try again later|i/o timeout|handshake timeout|deadline exceeded|could not resolve host|network is unreachable"
    "|status code 5|http 50|error: 50|status code 429|hung up unexpectedly|no such host"
).split("|")

# A check that ran and found the code wanting.
RED = (
    "assertionerror|assertionfailed|assertion failed|assertion `|--- fail|not ok |test result: failed|= failures ="
    "|failure/error|failures:|tests failed|test failed|failing tests| failed in | failed,| failing\n|failed (|fail: "
    "|error ts|error cs|error[e|could not compile|compilation error|compilation failed|[build failed]|syntaxerror"
    "|syntax error|problems (|problem (|offenses detected|offense detected|would reformat|would be reformatted"
    "|code style issues|need to be formatted|failed to compile|panicked at|merge conflict|hook id:|\nfail "
    "|pre-commit validation|pre-commit hook|pre-commit script|pre-push script"
).split("|")

# An answer of "there is none", which is what a probe asks.
ABSENT = (
    "no such file|cannot access|does not exist|doesn't exist|not found|notfound|cannot find|no such |unknown revision"
    "|did not match any|no pull requests found|no checks reported"
).split("|")
