create view costs as select team, salary * 12 as yearly from hr.staff;

select team, sum(yearly) as budget from costs group by team; -- want "budget is made from salaries"
select team from costs where yearly > 0;
