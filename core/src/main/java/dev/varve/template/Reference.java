package dev.varve.template;

/** A place in text that asks for a value. {@code body} is what stands between its marks. */
record Reference(Kind kind, int start, int end, String body) {
    enum Kind {
        /** {@code ${dt}}, {@code ${hivevar:dt}}, {@code ${yyyymmdd-1}}, or glue's <code>{dt}</code>. */
        NAME,
        /** DolphinScheduler's {@code !{dt}}, which is pasted where {@code ${dt}} is bound. */
        RAW,
        /** {@code $bizdate}. */
        BARE,
        /** {@code $[yyyyMMdd-1]}. */
        BRACKETS,
        /** <code>{{ ds }}</code>. */
        JINJA,
        /** Stands for its body: a doubled delimiter, or a Jinja comment. */
        LITERAL,
        /** Jinja's statements and R's expressions, which need their own interpreters. */
        CODE,
        /** {@code ${ dt }}, which no engine takes for a reference. */
        SPACED,
        /** A reference typed with full-width marks. */
        FULL_WIDTH
    }
}
