{{ config(pre_hook='{{ create_use_cases() }}', meta={'redone_with': []}) }}

select function_name as macro, array_to_string(parameters, ', ') as arguments, comment as description
from duckdb_functions()
where function_type = 'table_macro' and database_name = current_database()
order by macro
