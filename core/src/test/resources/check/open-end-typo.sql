== slips
select '999-12-31', -- ! open-end-typo: '9999-12-31'
  '99999-12-31 00:00:00', -- ! open-end-typo
  '9999-31-12', -- ! open-end-typo
  '9999-12-30', -- ! open-end-typo
  '9991231'; -- ! open-end-typo: '99991231'
== quiet: markers in use, and other numbers
select '9999-12-31', '9999-12-31 23:59:59', '9999-99-99', '99991231', '9999-01-01', '2999-12-31', '1999-12-31', '99991234';
