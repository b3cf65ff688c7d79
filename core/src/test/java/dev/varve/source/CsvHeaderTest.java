package dev.varve.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvHeaderTest {
    /** A slash ends a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            id,name/1,a                         |         | id,name
            /,,/id;name/1;a                     |         | id;name
            Cities/name;land/Oslo;no            |         | name;land
            Cities,,/,,/id,a,b/1,,/2,,          |         | id,a,b
            ,,Cities/id,a,b/1,x,y               |         | id,a,b
            "Big" cities/id,name/1,a            |         | id,name
            "Big/cities",/id,name/1,a           |         | id,name
            Cities/From:,2024-02-01/id,a,b/1,,  |         | id,a,b
            Cities, all/id,name/1,a             | id name | id,name
            Cities/id/1                         | id name | id
            Name/id,name/1,a                    | id name | id,name
            id,name/1,a,x/2,b,y                 |         | id,name
            id,name/a,b,x/c,d,y                 |         | id,name
            id,name/1,a/x,y,z/2,b               |         | id,name
            id,note/1,"x/a,b,c/1,2,3/"          |         | id,note
            tags/a;b/c                          |         | tags
            tags/a;b/c;d                        | tags    | tags
            """)
    void findsTheHeaderButNeverTakesDataForIt(String file, String columns, String header) throws IOException {
        BufferedReader text = new BufferedReader(new StringReader(file.replace("/", "\r\n")));
        CsvHeader.seek(
                text, Optional.empty(), Optional.empty(), columns == null ? List.of() : List.of(columns.split(" ")));
        assertThat(text.readLine()).isEqualTo(header);
    }
}
