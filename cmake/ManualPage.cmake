# A script that turns SOURCE, the manual's page on the command line, into PAGE for man(1).
file(READ ${SOURCE} text)
string(FIND "${text}" "\n" title_end)
string(SUBSTRING "${text}" ${title_end} -1 text)
string(REGEX REPLACE "\n#(#+) " "\n\\1 " text "${text}")
string(REGEX REPLACE "\\[(`[^`]*`|[^][]*)\\]\\([^)]*\\)" "\\1" text "${text}")
file(WRITE ${PAGE}.md "# NAME

lockstep - simulate, record and check 3D physics that gives the same bits everywhere

# SYNOPSIS

**lockstep** *COMMAND* [*OPTION*...]

# DESCRIPTION
${text}
# SEE ALSO

The rest of the manual, and the API reference, are in *share/doc/lockstep* under the prefix of the installation.
")
execute_process(COMMAND ${LOWDOWN} -s -Tman --out-no-smarty -M title=LOCKSTEP -M section=1 "-Msource=Lockstep ${VERSION}"
                        -o ${PAGE} ${PAGE}.md COMMAND_ERROR_IS_FATAL ANY)
# Hyphenation would break options in two.
file(READ ${PAGE} page)
string(REPLACE "\n.SH NAME" "\n.nh\n.ad l\n.SH NAME" page "${page}")
file(WRITE ${PAGE} "${page}")
