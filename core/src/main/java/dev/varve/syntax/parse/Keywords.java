package dev.varve.syntax.parse;

import java.util.List;
import java.util.Set;

/** The few words that cannot be bare names. Real scripts use most of SQL's other keywords as names. */
final class Keywords {
    /** Never start an expression or name a column. */
    private static final Set<String> RESERVED = words("""
and as between by case distinct else from group having in insert into is join lateral like not on or select
then union when where with""");

    /** May name a column, but where an alias could stand they begin what comes next. */
    private static final Set<String> ENDS_A_PHRASE = words("""
cluster cross distribute end except fetch for full ilike inner intersect left limit minus natural offset order
outer qualify regexp returning right rlike set sort tablesample using values window""");

    /** What a mistyped word is compared with. */
    static final List<String> COMMON = List.of("""
select from where group order having insert overwrite table partition into values join left right inner full
outer cross union distinct case when then else end and between like limit with lateral view create drop alter
exists over delete update merge using partitioned""".split("\\s+"));

    private Keywords() {}

    static boolean isReserved(String word) {
        return RESERVED.contains(word);
    }

    static boolean canBeBareAlias(String word) {
        return !RESERVED.contains(word) && !ENDS_A_PHRASE.contains(word);
    }

    static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+"));
    }
}
