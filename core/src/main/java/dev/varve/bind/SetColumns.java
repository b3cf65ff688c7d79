package dev.varve.bind;

import dev.varve.source.Dialect;
import dev.varve.syntax.tree.DataType;
import java.util.ArrayList;
import java.util.List;

/** The columns of a UNION, INTERSECT or EXCEPT: named by the first branch, and filled from each by position. */
final class SetColumns {
    private SetColumns() {}

    /** A branch, and how many of its fields stand before its first wildcard and after its last. */
    private record Branch(List<Field> fields, int before, int after) {
        static Branch of(List<Field> fields) {
            SureEnds sure = SureEnds.of(fields);
            return new Branch(fields, sure.before(), sure.after());
        }

        boolean isListed() {
            return before == fields.size();
        }
    }

    static List<Field> of(List<List<Field>> outputs, Dialect dialect) {
        List<Branch> branches = new ArrayList<>();
        for (List<Field> fields : outputs) {
            branches.add(Branch.of(fields));
        }
        Branch first = branches.get(0);
        List<Field> results = new ArrayList<>();
        for (int i = 0; i < first.fields().size(); i++) {
            List<Field> inputs = new ArrayList<>(List.of(first.fields().get(i)));
            for (Branch branch : branches.subList(1, branches.size())) {
                inputs.addAll(facing(first, i, branch));
            }
            List<DataType> types = new ArrayList<>();
            for (Field input : inputs) {
                types.add(input.type());
            }
            Field model = inputs.get(0);
            results.add(new Field(
                            model.name(),
                            Coercion.common(types, dialect),
                            new Field.Origin.Passed(List.copyOf(inputs)),
                            null)
                    .namedBy(model.item().orElse(null)));
        }
        return List.copyOf(results);
    }

    /** By position, counted from whichever end no wildcard hides; failing that, by name. */
    private static List<Field> facing(Branch first, int position, Branch other) {
        List<Field> fields = other.fields();
        int fromEnd = first.fields().size() - position;
        if (position < first.before() && (position < other.before() || other.isListed())) {
            return position < fields.size() ? List.of(fields.get(position)) : List.of();
        }
        boolean endIsSure = first.isListed() || fromEnd <= first.after();
        if (endIsSure && fromEnd <= (other.isListed() ? fields.size() : other.after())) {
            return List.of(fields.get(fields.size() - fromEnd));
        }
        int start = Math.min(first.before(), other.before());
        int end = fields.size() - (other.isListed() ? first.after() : Math.min(first.after(), other.after()));
        List<Field> between = fields.subList(start, Math.max(start, end));
        Field wanted = first.fields().get(position);
        if (wanted.isWildcard()) {
            return between;
        }
        List<Field> namesakes = between.stream()
                .filter(field -> field.name().equals(wanted.name()))
                .toList();
        List<Field> wildcards = between.stream().filter(Field::isWildcard).toList();
        return !namesakes.isEmpty()
                ? namesakes
                : wildcards.isEmpty() ? between : List.of(Field.among(wildcards, wanted.name()));
    }
}
