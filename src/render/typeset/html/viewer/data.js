// The types of the data that `twhile::typeset::viewer_data` gives.

/** @typedef {string[]} Formula Runs, each a letter for its font and then its text. */

/** @typedef {[number, number]} Span From and to, in UTF-16 units of the source. */

/**
 * @typedef {object} Tree An inference, or a premise that has no bar.
 * @property {Formula[]} conclusion Rows that are centred on each other.
 * @property {Formula} [label] What stands beside the bar, if there is one.
 * @property {Tree[][]} [premises] In rows, from the top.
 * @property {number} [line] Becomes `data-line` on its conclusion and its label.
 * @property {boolean} [failed]
 * @property {string} [className] More classes for its conclusion.
 */

/**
 * @typedef {object} Step Steps are numbered as lines from 0, each before its premises.
 * @property {Formula} judgment
 * @property {number} end The line after the last of those above it.
 * @property {Span} [span] Without one, it speaks of the phrase of the step below it.
 * @property {number} [rule] A place in the proof's rules.
 * @property {number[]} [contexts] Places in the proof's contexts.
 * @property {boolean} [elided] Whether its premises are left out.
 * @property {boolean} [failed]
 * @property {boolean} [hasFailure] Whether it failed, or something above it did.
 */

/**
 * @typedef {object} Binding
 * @property {Formula} key
 * @property {(Formula | number)[]} value Text, and the places of the contexts inside it.
 * @property {boolean} [builtIn]
 */

/**
 * @typedef {object} Context One change to an earlier context.
 * @property {Formula} [name]
 * @property {number | null} parent
 * @property {"extend" | "update" | "open" | "close"} change
 * @property {Binding[]} bindings
 */

/**
 * @typedef {object} Message
 * @property {string} text
 * @property {number} sourceLine
 * @property {Span} [span]
 * @property {boolean} warning
 * @property {[number, string][]} labels Each after the line of the source that it points to.
 * @property {string[]} notes
 * @property {string[]} helps
 * @property {number} [step] The line that is marked as its failure.
 */

/**
 * @typedef {object} Cut A proof in pieces that fit one width.
 * @property {number} width In hundredths of an em.
 * @property {number[]} roots The line at the root of each piece.
 * @property {number[]} summaries The roots whose judgment the piece below shows too.
 * @property {number[]} breaks The premises that start another row.
 * @property {number[]} homes For each definition, the piece that it stands under.
 */

/**
 * @typedef {object} ProofData
 * @property {string} name
 * @property {"accepted" | "rejected" | "no answer" | ""} verdict An exercise tells none.
 * @property {string} source
 * @property {Message[]} messages
 * @property {Step[]} steps None if there is no derivation.
 * @property {{label: Formula, figure?: Tree}[]} rules A hole has no figure.
 * @property {Context[]} contexts
 * @property {Formula[]} definitions
 * @property {Cut[]} cuts From the narrowest to the widest.
 */

export {};
